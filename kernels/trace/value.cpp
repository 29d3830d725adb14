#include "kernels/trace/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "kernels/base/error.hpp"

namespace warpwalk::inline trace {
namespace {

// A format that is narrower than a float: a sign, an exponent and a fraction, with subnormal numbers.
struct NarrowFloat {
  // What the highest patterns mean.
  enum class Specials : std::uint8_t { infinity_and_nan, nan, none };

  int exponent_bits = 0;
  int fraction_bits = 0;
  Specials specials = Specials::infinity_and_nan;

  [[nodiscard]] Bits sign_bit() const { return Bits{1} << (exponent_bits + fraction_bits); }
  [[nodiscard]] int lowest_exponent() const { return 2 - (1 << (exponent_bits - 1)); }

  [[nodiscard]] Bits largest() const {
    if (specials == Specials::infinity_and_nan) return sign_bit() - (Bits{1} << fraction_bits) - 1;
    return sign_bit() - (specials == Specials::nan ? 2 : 1);
  }

  // As if the exponent had no top, so past largest() for what is too large.
  [[nodiscard]] Bits rounded(double size) const {
    if (std::isinf(size)) return sign_bit();
    const int exponent = size == 0 ? lowest_exponent() : std::max(std::ilogb(size), lowest_exponent());
    // A significand that rounds up to the next power of two carries into the exponent by itself.
    const auto significand = static_cast<Bits>(std::nearbyint(std::ldexp(size, fraction_bits - exponent)));
    return (static_cast<Bits>(exponent - lowest_exponent()) << fraction_bits) + significand;
  }

  [[nodiscard]] double decode(Bits bits) const {
    const Bits magnitude = bits & (sign_bit() - 1);
    // The exponent's two lowest values have the same step.
    const Bits steps = std::max<Bits>(magnitude >> fraction_bits, 1) - 1;
    double size = std::ldexp(static_cast<double>(magnitude - (steps << fraction_bits)),
                             static_cast<int>(steps) + lowest_exponent() - fraction_bits);
    if (magnitude > largest()) {
      const bool is_infinite = specials == Specials::infinity_and_nan && magnitude == largest() + 1;
      size = is_infinite ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
    }
    return (bits & sign_bit()) != 0 ? -size : size;
  }

  // Rounds to nearest, ties to even. With no infinity, what is too large becomes the largest value.
  [[nodiscard]] Bits encode(double value) const {
    if (std::isnan(value)) return sign_bit() - 1;
    const Bits top = largest() + (specials == Specials::infinity_and_nan ? 1 : 0);
    return (std::signbit(value) ? sign_bit() : 0) | std::min(rounded(std::fabs(value)), top);
  }

  [[nodiscard]] bool holds(double value) const {
    if (std::isnan(value)) return specials != Specials::none;
    if (std::isinf(value)) return specials == Specials::infinity_and_nan;
    return rounded(std::fabs(value)) <= largest();
  }
};

struct ScalarFacts {
  const char* name;
  std::uint32_t size;
  std::optional<NarrowFloat> narrow;
};

constexpr auto scalar_facts =
    std::to_array<ScalarFacts>({{"bool", 1},
                                {"signed char", 1},
                                {"unsigned char", 1},
                                {"short", 2},
                                {"unsigned short", 2},
                                {"int", 4},
                                {"unsigned", 4},
                                {"long long", 8},
                                {"unsigned long long", 8},
                                {"__half", 2, {{5, 10}}},
                                {"float", 4},
                                {"double", 8},
                                {"void*", 8},
                                {"__nv_bfloat16", 2, {{8, 7}}},
                                {"__nv_fp8_e4m3", 1, {{4, 3, NarrowFloat::Specials::nan}}},
                                {"__nv_fp8_e5m2", 1, {{5, 2}}},
                                {"__nv_fp4_e2m1", 1, {{2, 1, NarrowFloat::Specials::none}}},
                                {"__nv_fp6_e2m3", 1, {{2, 3, NarrowFloat::Specials::none}}},
                                {"__nv_fp6_e3m2", 1, {{3, 2, NarrowFloat::Specials::none}}},
                                {"__nv_fp8_e8m0", 1}});

const ScalarFacts& facts_of(Scalar scalar) { return scalar_facts.at(static_cast<std::size_t>(scalar)); }

// An e8m0 is only an exponent: it has no sign, no zero and no infinity.
constexpr int e8m0_bias = 127;
constexpr Bits e8m0_nan = 0xff;

double e8m0_to_double(Bits bits) {
  return bits == e8m0_nan ? std::numeric_limits<double>::quiet_NaN()
                          : std::ldexp(1, static_cast<int>(bits) - e8m0_bias);
}

Bits double_to_e8m0(double value) {
  if (std::isnan(value)) return e8m0_nan;
  const double size = std::clamp(std::fabs(value), e8m0_to_double(0), e8m0_to_double(e8m0_nan - 1));
  const int biased = std::ilogb(std::nextafter(size, 0)) + 1 + e8m0_bias;
  return static_cast<Bits>(biased);
}

}  // namespace

Layout layout_of(Scalar scalar) { return {facts_of(scalar).name, size_of(scalar), {{"", 0, scalar}}}; }

std::uint32_t size_of(Scalar scalar) { return facts_of(scalar).size; }

bool is_floating(Scalar scalar) { return scalar >= Scalar::f16 && scalar != Scalar::pointer; }

int significand_bits(Scalar scalar) {
  if (const std::optional<NarrowFloat>& narrow = facts_of(scalar).narrow) return narrow->fraction_bits + 1;
  if (scalar == Scalar::e8m0) return 1;
  return scalar == Scalar::f32 ? std::numeric_limits<float>::digits : std::numeric_limits<double>::digits;
}

std::optional<Scalar> narrow_float_named(std::string_view name) {
  const auto found = std::ranges::find(scalar_facts, name, &ScalarFacts::name);
  if (found == scalar_facts.end() || !name.starts_with("__")) return std::nullopt;
  return static_cast<Scalar>(found - scalar_facts.begin());
}

bool is_signed_integer(Scalar scalar) {
  return scalar == Scalar::i8 || scalar == Scalar::i16 || scalar == Scalar::i32 || scalar == Scalar::i64;
}

double to_double(Scalar scalar, Bits bits) {
  if (scalar == Scalar::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (scalar == Scalar::f64) return std::bit_cast<double>(bits);
  if (scalar == Scalar::e8m0) return e8m0_to_double(truncate(bits, 1));
  if (const std::optional<NarrowFloat>& narrow = facts_of(scalar).narrow) return narrow->decode(bits);
  if (is_signed_integer(scalar)) return static_cast<double>(sign_extend(bits, size_of(scalar)));
  return static_cast<double>(truncate(bits, size_of(scalar)));
}

Bits from_double(Scalar scalar, double value) {
  if (scalar == Scalar::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (scalar == Scalar::f64) return std::bit_cast<Bits>(value);
  if (scalar == Scalar::e8m0) return double_to_e8m0(value);
  if (const std::optional<NarrowFloat>& narrow = facts_of(scalar).narrow) return narrow->encode(value);
  const Bits whole =
      value < 0 ? static_cast<Bits>(static_cast<std::int64_t>(value)) : static_cast<Bits>(value);
  return truncate(whole, size_of(scalar));
}

bool is_in_range(Scalar scalar, double value) {
  if (scalar == Scalar::e8m0)
    return std::isnan(value) || (value >= 0 && value <= e8m0_to_double(e8m0_nan - 1));
  if (const std::optional<NarrowFloat>& narrow = facts_of(scalar).narrow) return narrow->holds(value);
  return !std::isfinite(value) || std::isfinite(to_double(scalar, from_double(scalar, value)));
}

std::string format_value(Scalar scalar, Bits bits) {
  if (scalar == Scalar::boolean) return truncate(bits, 1) != 0 ? "true" : "false";
  if (scalar == Scalar::pointer) return fmt::format("{:#x}", bits);
  if (is_signed_integer(scalar)) return fmt::format("{}", sign_extend(bits, size_of(scalar)));
  if (!is_floating(scalar)) return fmt::format("{}", truncate(bits, size_of(scalar)));
  const double value = to_double(scalar, bits);
  if (std::isnan(value)) return "nan";
  // The float 161991008 is also 1.61991e+08, which looks exact and is not.
  if (std::fabs(value) < 1e12 && std::trunc(value) == value) return fmt::format("{:.0f}", value);
  return scalar == Scalar::f64 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
}

Bits read_bits(const Bytes& bytes, std::uint64_t offset, std::uint32_t size) {
  require(size <= sizeof(Bits) && offset + size <= bytes.size(), "read past the end of a buffer");
  Bits bits = 0;
  std::memcpy(&bits, bytes.data() + offset, size);
  return bits;
}

void write_bits(Bytes& bytes, std::uint64_t offset, std::uint32_t size, Bits bits) {
  require(size <= sizeof(Bits) && offset + size <= bytes.size(), "write past the end of a buffer");
  std::memcpy(bytes.data() + offset, &bits, size);
}

}  // namespace warpwalk::inline trace
