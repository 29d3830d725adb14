// Turns a function of plain numbers into a handler that applies it to each lane.
#pragma once

#include <bit>
#include <cmath>
#include <type_traits>
#include <utility>

#include "kernels/devices/cpu/op.hpp"

namespace warpwalk::cpu {

template <typename T>
T from_bits(Bits bits) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(bits);
  } else if constexpr (std::is_same_v<T, bool>) {
    return (bits & 1) != 0;
  } else {
    return static_cast<T>(bits);
  }
}

template <typename T>
Bits to_bits(T value) {
  if constexpr (std::is_same_v<T, float>) {
    // The GPU gives one NaN for floats, whatever the operands were.
    return std::isnan(value) ? 0x7fffffff : std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<Bits>(value);
  } else {
    return static_cast<Bits>(value);
  }
}

inline float flushed(float value, Settings settings) {
  return settings.flush && std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value;
}

inline Bits flushed_half(Bits bits, Settings settings) {
  return settings.flush && (bits & 0x7c00) == 0 ? bits & 0x8000 : bits;
}

inline double half_value(Bits bits, Settings settings) {
  return to_double(Scalar::f16, flushed_half(bits, settings));
}

inline double saturated(double value, Settings settings) {
  if (settings.rectify) return value <= 0 ? 0.0 : value;
  if (!settings.saturate) return value;
  return value > 0 ? std::min(value, 1.0) : 0.0;
}

namespace detail {

template <typename T>
T operand(const Settings& settings, const Bits* row, std::uint32_t lane) {
  if constexpr (std::is_same_v<T, Settings>) {
    return settings;
  } else {
    return from_bits<T>(row[lane]);
  }
}

template <typename Function, typename... Operand, std::size_t... k>
void apply(const Op& op, Row* registers, LaneMask lanes, std::index_sequence<k...> /*positions*/) {
  const Settings settings = op.settings;
  const std::array<const Bits*, sizeof...(k)> rows{registers[op.inputs[k % op.inputs.size()]].data()...};
  const auto at = [&](std::uint32_t lane) {
    return to_bits(Function{}(operand<Operand>(settings, rows[k], lane)...));
  };
  LaneValues& result = registers[op.results[0]];
  if (lanes != all_lanes) {
    for_each_lane(lanes, [&](std::uint32_t lane) { result[lane] = at(lane); });
    return;
  }
  // Writing to a row that no input can alias lets the compiler use vector instructions.
  LaneValues all;
  for (std::uint32_t lane = 0; lane < warp_size; ++lane) all[lane] = at(lane);
  result = all;
}

template <typename Function, typename Result, typename... Operand>
Handler handler(Result (Function::* /*call*/)(Operand...) const) {
  return [](const Op& op, Row* registers, LaneMask lanes) {
    apply<Function, Operand...>(op, registers, lanes, std::index_sequence_for<Operand...>{});
  };
}

}  // namespace detail

// `Function` is a lambda that captures nothing. A last parameter of type Settings gets the instruction's.
template <typename Function>
Handler lanewise(Function /*function*/) {
  return detail::handler<Function>(&Function::operator());
}

// Calls `choose` with a value of the C++ type that stands for an integer or bit type of 16 bits or more.
template <typename Choose>
Handler by_integer_type(Type type, Choose choose) {
  switch (type) {
    case Type::s16: return choose(std::int16_t{});
    case Type::s32: return choose(std::int32_t{});
    case Type::s64: return choose(std::int64_t{});
    case Type::b16:
    case Type::u16: return choose(std::uint16_t{});
    case Type::b32:
    case Type::u32: return choose(std::uint32_t{});
    case Type::b64:
    case Type::u64: return choose(std::uint64_t{});
    default: return nullptr;
  }
}

}  // namespace warpwalk::cpu
