// cvt, between every pair of types.
#include "kernels/devices/cpu/lanewise.hpp"

namespace warpwalk::cpu {
namespace {

using Wide = devices::WideInteger;

Wide integer_value(Bits bits, Type type) {
  return is_signed(type) ? Wide{sign_extend(bits, size_of(type))} : Wide{truncate(bits, size_of(type))};
}

Bits clamped(Wide value, Type type) {
  const Wide span = Wide{1} << (8 * size_of(type));
  const Wide lowest = is_signed(type) ? -span / 2 : 0;
  return static_cast<Bits>(std::clamp(value, lowest, lowest + span - 1));
}

double floating_value(Bits bits, Settings settings) {
  const double value = settings.source_type == Type::f32 ? flushed(from_bits<float>(bits), settings)
                                                         : to_double(scalar_of(settings.source_type), bits);
  return settings.to_integer ? devices::rounded_to_whole(value, settings.rounding) : value;
}

Bits rounded_half(double value, Settings settings) {
  if (std::isnan(value) && settings.source_type == Type::f64) {
    // Only a double's NaN keeps its sign and the top of its payload.
    const Bits bits = to_bits(value);
    return ((bits >> 48) & 0x8000) | 0x7e00 | ((bits >> 42) & 0x1ff);
  }
  return devices::rounded_to(Scalar::f16, value, settings.rounding);
}

template <typename To, typename Number>
To converted_to(Number value, devices::Rounding rounding) {
  if (rounding.is_nearest()) return static_cast<To>(value);
  using Exact = std::conditional_t<std::is_integral_v<Number>, Wide, double>;
  const Scalar scalar = std::is_same_v<To, float> ? Scalar::f32 : Scalar::f64;
  return from_bits<To>(devices::rounded_to(scalar, Exact{value}, rounding));
}

template <typename Number>
Bits to_floating(Number value, Settings settings) {
  if (settings.type == Type::f32) {
    const auto single = converted_to<float>(value, settings.rounding);
    return to_bits(static_cast<float>(saturated(flushed(single, settings), settings)));
  }
  const double wide = saturated(converted_to<double>(value, settings.rounding), settings);
  return settings.type == Type::f64 ? to_bits(wide) : rounded_half(wide, settings);
}

Bits floating_to_integer(Bits bits, Settings settings) {
  const double value = floating_value(bits, settings);
  if (!std::isnan(value))
    return clamped(static_cast<Wide>(std::clamp(value, -0x1p64, 0x1p64)), settings.type);
  const std::uint32_t size = size_of(settings.type);
  if (settings.source_type != Type::f64 && size < 8) return 0;
  return static_cast<Bits>(integer_value(Bits{1} << ((8 * size) - 1), settings.type));
}

// See lower::Context::exposes_narrowing. The library's own rounding then leaves a moved value as it is.
template <Scalar Target>
Handler before_narrowing() {
  return lanewise([](Bits a, Settings s) {
    const double value = to_double(scalar_of(s.type), a);
    if (s.rounding.is_nearest() || !std::isfinite(value)) return a;
    const double nearest = to_double(Target, from_double(Target, value));
    const double other = to_double(Target, devices::rounded_to(Target, value, s.rounding));
    // The largest value has no neighbour beyond it.
    const bool is_neighbour = std::isfinite(other) && (nearest - value) * (other - value) < 0;
    return is_neighbour ? from_double(scalar_of(s.type), other) : a;
  });
}

Handler between_integers(const Instruction& instruction) {
  if (instruction.has("sat")) {
    return lanewise([](Bits a, Settings s) { return clamped(integer_value(a, s.source_type), s.type); });
  }
  const bool fills_register = size_of(instruction.results[0].type) == size_of(instruction.type);
  if (fills_register && size_of(instruction.source_type) > 1) {
    return by_integer_type(instruction.source_type,
                           []<typename T>(T) { return lanewise([](T a) { return a; }); });
  }
  return lanewise([](Bits a, Settings s) {
    return static_cast<Bits>(integer_value(static_cast<Bits>(integer_value(a, s.source_type)), s.type));
  });
}

}  // namespace

Handler conversion_handler(const Instruction& instruction) {
  if (instruction.has("bf16")) return before_narrowing<Scalar::bf16>();
  if (instruction.has("e4m3")) return before_narrowing<Scalar::e4m3>();
  if (instruction.has("e5m2")) return before_narrowing<Scalar::e5m2>();
  if (instruction.has("e2m3")) return before_narrowing<Scalar::e2m3>();
  if (instruction.has("e3m2")) return before_narrowing<Scalar::e3m2>();
  if (instruction.has("e2m1")) return before_narrowing<Scalar::e2m1>();
  if (instruction.type == Type::f16x2) {
    return lanewise([](float high, float low, Settings s) {
      return (rounded_half(saturated(high, s), s) << 16) | rounded_half(saturated(low, s), s);
    });
  }
  const bool gives_floating = ptx::is_floating(instruction.type);
  if (ptx::is_floating(instruction.source_type)) {
    if (gives_floating)
      return lanewise([](Bits a, Settings s) { return to_floating(floating_value(a, s), s); });
    return lanewise([](Bits a, Settings s) { return floating_to_integer(a, s); });
  }
  if (!gives_floating) return between_integers(instruction);
  if (is_signed(instruction.source_type)) {
    return lanewise(
        [](Bits a, Settings s) { return to_floating(sign_extend(a, size_of(s.source_type)), s); });
  }
  return lanewise([](Bits a, Settings s) { return to_floating(truncate(a, size_of(s.source_type)), s); });
}

}  // namespace warpwalk::cpu
