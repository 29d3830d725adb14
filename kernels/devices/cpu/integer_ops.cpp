// Integer arithmetic. It wraps, and division by zero gives what the GPU gives.
#include <limits>

#include "kernels/devices/cpu/lanewise.hpp"

namespace warpwalk::cpu {
namespace {

__extension__ using UnsignedWide = unsigned __int128;

template <typename T>
Bits wide_product(T a, T b) {
  return static_cast<Bits>(a) * static_cast<Bits>(b);
}

template <typename T>
Bits high_product(T a, T b) {
  return static_cast<Bits>((static_cast<UnsignedWide>(a) * static_cast<UnsignedWide>(b)) >> (8 * sizeof(T)));
}

template <typename T>
Bits product24(T a, T b) {
  const auto narrow = [](Bits value) {
    return std::is_signed_v<T> ? static_cast<Bits>(sign_extend(value, 3)) : truncate(value, 3);
  };
  return narrow(static_cast<Bits>(a)) * narrow(static_cast<Bits>(b));
}

std::int32_t clamped_to_32_bits(std::int64_t value) {
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(value, std::numeric_limits<std::int32_t>::min(),
                                                            std::numeric_limits<std::int32_t>::max()));
}

// The sum of `count` products of a's fields, `size` bytes each, with b's bytes.
Bits dot_product(Bits a, Bits b, std::uint32_t count, std::uint32_t size, Settings settings) {
  const auto field = [](Bits bits, std::uint32_t width, Type type) {
    return is_signed(type) ? static_cast<Bits>(sign_extend(bits, width)) : truncate(bits, width);
  };
  Bits sum = 0;
  for (std::uint32_t k = 0; k < count; ++k) {
    sum += field(a >> (8 * size * k), size, settings.type) * field(b >> (8 * k), 1, settings.source_type);
  }
  return sum;
}

Handler saturating(const Instruction& instruction) {
  using T = std::int32_t;
  if (instruction.type != Type::s32) return nullptr;
  if (instruction.name == "add")
    return lanewise([](T a, T b) { return clamped_to_32_bits(std::int64_t{a} + b); });
  if (instruction.name == "sub")
    return lanewise([](T a, T b) { return clamped_to_32_bits(std::int64_t{a} - b); });
  if (instruction.name == "mad24") {
    return lanewise([](T a, T b, T c) {
      return clamped_to_32_bits((static_cast<std::int64_t>(product24(a, b)) >> 16) + c);
    });
  }
  if (instruction.name != "mad") return nullptr;
  return lanewise([](T a, T b, T c) { return clamped_to_32_bits((std::int64_t{a} * b >> 32) + c); });
}

// Where the low bits of the result depend only on the low bits of the operands, one handler serves every
// type.
Handler of_any_width(const Instruction& instruction) {
  const std::string& name = instruction.name;
  const bool low = instruction.has("lo");
  if (name == "add") return lanewise([](Bits a, Bits b) { return a + b; });
  if (name == "sub") return lanewise([](Bits a, Bits b) { return a - b; });
  if (name == "neg") return lanewise([](Bits a) { return 0 - a; });
  if (name == "mul" && low) return lanewise([](Bits a, Bits b) { return a * b; });
  if (name == "mad" && low) return lanewise([](Bits a, Bits b, Bits c) { return (a * b) + c; });
  if (name == "dp4a")
    return lanewise([](Bits a, Bits b, Bits c, Settings s) { return dot_product(a, b, 4, 1, s) + c; });
  if (name != "dp2a") return nullptr;
  if (low) return lanewise([](Bits a, Bits b, Bits c, Settings s) { return dot_product(a, b, 2, 2, s) + c; });
  return lanewise([](Bits a, Bits b, Bits c, Settings s) { return dot_product(a, b >> 16, 2, 2, s) + c; });
}

template <typename T>
Handler multiplication(const Instruction& instruction) {
  const std::string& name = instruction.name;
  const bool high = instruction.has("hi");
  if (name == "mul" && high) return lanewise([](T a, T b) { return high_product(a, b); });
  if (name == "mul") return lanewise([](T a, T b) { return wide_product(a, b); });
  if (name == "mad" && high) return lanewise([](T a, T b, Bits c) { return high_product(a, b) + c; });
  if (name == "mad") return lanewise([](T a, T b, Bits c) { return wide_product(a, b) + c; });
  if (name == "mul24" && high) return lanewise([](T a, T b) { return product24(a, b) >> 16; });
  if (name == "mul24") return lanewise([](T a, T b) { return product24(a, b); });
  if (name == "mad24" && high) return lanewise([](T a, T b, Bits c) { return (product24(a, b) >> 16) + c; });
  if (name == "mad24") return lanewise([](T a, T b, Bits c) { return product24(a, b) + c; });
  return nullptr;
}

template <typename T>
bool is_minus_one(T value) {
  return std::is_signed_v<T> && value == static_cast<T>(-1);
}

template <typename T>
Handler of_type(const Instruction& instruction) {
  const std::string& name = instruction.name;
  if (name == "min") return lanewise([](T a, T b) { return std::min(a, b); });
  if (name == "max") return lanewise([](T a, T b) { return std::max(a, b); });
  if (name == "abs") return lanewise([](T a) { return a > 0 ? to_bits(a) : 0 - to_bits(a); });
  if (name == "sad") {
    return lanewise([](T a, T b, Bits c) { return to_bits(std::max(a, b)) - to_bits(std::min(a, b)) + c; });
  }
  if (name == "div") {
    return lanewise([](T a, T b) {
      if (b == 0) return ~Bits{0};
      return is_minus_one(b) ? 0 - to_bits(a) : to_bits(a / b);
    });
  }
  if (name == "rem") {
    return lanewise([](T a, T b) {
      if (b == 0) return ~Bits{0};
      return is_minus_one(b) ? Bits{0} : to_bits(a % b);
    });
  }
  return multiplication<T>(instruction);
}

}  // namespace

Handler integer_handler(const Instruction& instruction) {
  if (instruction.has("sat")) return saturating(instruction);
  if (const Handler handler = of_any_width(instruction)) return handler;
  return by_integer_type(instruction.type, [&]<typename T>(T) { return of_type<T>(instruction); });
}

}  // namespace warpwalk::cpu
