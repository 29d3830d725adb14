#include "kernels/devices/rounding.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

namespace warpwalk::devices {
namespace {

using Mode = Rounding::Mode;

template <typename T>
int order_of(T a, T b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

// The sign of a * b + c - d, for finite values. A double holds the product of two floats exactly.
int residual_sign(float a, float b, float c, float d) {
  const double product = static_cast<double>(a) * b;
  const double sum = product + c;
  if (sum != d) return order_of<double>(sum, d);
  // Knuth's two-sum gives what the addition lost.
  const double added = sum - product;
  return order_of((product - (sum - added)) + (c - added), 0.0);
}

int residual_sign(double a, double b, double c, double d) {
  struct Term {
    WideInteger significand = 0;
    int exponent = 0;
  };
  const auto term_of = [](double value) {
    constexpr int digits = std::numeric_limits<double>::digits;
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    return Term{static_cast<std::int64_t>(std::ldexp(fraction, digits)), exponent - digits};
  };
  const Term left = term_of(a);
  const Term right = term_of(b);
  std::array terms{Term{left.significand * right.significand, left.exponent + right.exponent}, term_of(c),
                   term_of(-d)};
  std::ranges::sort(terms, {}, &Term::exponent);
  // Added from the lowest bits up. What is shifted out is a positive fraction, which only breaks a tie.
  constexpr int past_all_bits = 120;
  Term sum = terms[0];
  bool has_fraction = false;
  for (const Term& term : {terms[1], terms[2]}) {
    const int shift = std::min(term.exponent - sum.exponent, past_all_bits);
    has_fraction = has_fraction || (sum.significand & ((WideInteger{1} << shift) - 1)) != 0;
    sum = {(sum.significand >> shift) + term.significand, term.exponent};
  }
  return sum.significand == 0 ? static_cast<int>(has_fraction) : order_of(sum.significand, WideInteger{0});
}

// By the value alone, so that a run gives the same on any number of threads.
bool is_picked(Bits value, std::uint8_t perturbation) {
  const Bits mixed = (value ^ (perturbation * 0x9e3779b97f4a7c15)) * 0xbf58476d1ce4e5b9;
  return perturbation == 1 || ((mixed ^ (mixed >> 32)) * 0x94d049bb133111eb) >> 63 != 0;
}

// `side` is the sign of the exact result less the nearest. Neighbours of one sign have neighbouring bits.
Bits stepped_bits(Bits nearest, bool is_negative, int side, Rounding rounding) {
  if (side == 0) return nearest;
  const bool is_outwards = (side < 0) == is_negative;
  const bool steps = rounding.mode == (side < 0 ? Mode::down : Mode::up) ||
                     (rounding.mode == Mode::to_zero && !is_outwards) ||
                     (rounding.mode == Mode::perturbed && is_picked(nearest, rounding.perturbation));
  if (!steps) return nearest;
  return is_outwards ? nearest + 1 : nearest - 1;
}

// The exact result is finite, and `side_of_finite` is asked only if the nearest is too.
template <typename T, typename Side>
T stepped_value(T nearest, Rounding rounding, Side side_of_finite) {
  using Word = std::conditional_t<std::is_same_v<T, float>, std::uint32_t, std::uint64_t>;
  const int side = std::isinf(nearest) ? order_of(T{0}, nearest) : side_of_finite();
  const Bits bits = stepped_bits(std::bit_cast<Word>(nearest), std::signbit(nearest), side, rounding);
  return std::bit_cast<T>(static_cast<Word>(bits));
}

}  // namespace

Rounding rounding_of(const lower::Instruction& instruction) {
  if (instruction.has("rz") || instruction.has("rzi")) return {Mode::to_zero};
  if (instruction.has("rm") || instruction.has("rmi")) return {Mode::down};
  if (instruction.has("rp") || instruction.has("rpi")) return {Mode::up};
  return {instruction.perturbation == 0 ? Mode::nearest : Mode::perturbed, instruction.perturbation};
}

void perturb_rounding(lower::Program& program, std::uint8_t perturbation) {
  // Two sums that drift alike can hide each other's error, unless only one is perturbed.
  constexpr std::uint8_t last_by_value = 4;
  for (std::size_t k = 0; k < program.instructions.size(); ++k) {
    lower::Instruction& instruction = program.instructions[k];
    if (!ptx::is_floating(instruction.type)) continue;
    instruction.perturbation =
        perturbation <= last_by_value ? perturbation : static_cast<std::uint8_t>(is_picked(k, perturbation));
  }
}

template <typename T>
T rounded_multiply_add(T nearest, T a, T b, T c, Rounding rounding) {
  if (!std::isfinite(a) || !std::isfinite(b) || !std::isfinite(c)) return nearest;
  // Terms that cancel give -0 when rounding down, and +0 in any other mode.
  if (nearest == 0 && rounding.mode == Mode::down) nearest = -fused_multiply_add(-a, b, -c);
  return stepped_value(nearest, rounding, [&] { return residual_sign(a, b, c, nearest); });
}

template <typename T>
T rounded_quotient(T nearest, T a, T b, Rounding rounding) {
  if (!std::isfinite(a) || !std::isfinite(b) || b == 0) return nearest;
  return stepped_value(nearest, rounding,
                       [&] { return residual_sign(-nearest, b, a, T{0}) * order_of(b, T{0}); });
}

template <typename T>
T rounded_root(T nearest, T a, Rounding rounding) {
  if (!std::isfinite(nearest)) return nearest;
  return stepped_value(nearest, rounding, [&] { return residual_sign(-nearest, nearest, a, T{0}); });
}

template float rounded_multiply_add(float, float, float, float, Rounding);
template double rounded_multiply_add(double, double, double, double, Rounding);
template float rounded_quotient(float, float, float, Rounding);
template double rounded_quotient(double, double, double, Rounding);
template float rounded_root(float, float, Rounding);
template double rounded_root(double, double, Rounding);

Bits rounded_to(Scalar scalar, double value, Rounding rounding) {
  const Bits nearest = from_double(scalar, value);
  if (rounding.is_nearest()) return nearest;
  return stepped_bits(nearest, std::signbit(value), order_of(value, to_double(scalar, nearest)), rounding);
}

Bits rounded_to(Scalar scalar, WideInteger value, Rounding rounding) {
  // By way of a double, a float could be rounded twice.
  const double nearest = scalar == Scalar::f32 ? static_cast<float>(value) : static_cast<double>(value);
  return stepped_bits(from_double(scalar, nearest), value < 0,
                      order_of(value, static_cast<WideInteger>(nearest)), rounding);
}

double rounded_to_whole(double value, Rounding rounding) {
  if (!std::isfinite(value)) return std::nearbyint(value);
  switch (rounding.mode) {
    case Mode::to_zero: return std::trunc(value);
    case Mode::down: return std::floor(value);
    case Mode::up: return std::ceil(value);
    default: return std::nearbyint(value);
  }
}

}  // namespace warpwalk::devices
