// `libm`, the maths functions of a build with no libdevice. A float's is computed as a double, and rounded.
#include <algorithm>
#include <numbers>

#include "kernels/devices/cpu/lanewise.hpp"

namespace warpwalk::cpu {
namespace {

// Of `turns` times pi, and a quarter of a circle more for a cosine. Whole quarters are taken out exactly.
double sine_of_half_turns(double turns, bool is_cosine) {
  int quarters = 0;
  const double rest = std::numbers::pi * std::remquo(turns, 0.5, &quarters);
  const unsigned quadrant = static_cast<unsigned>(quarters) + (is_cosine ? 1 : 0);
  const double size = quadrant % 2 == 0 ? std::sin(rest) : std::cos(rest);
  if (size == 0) return is_cosine ? 0 : std::copysign(0.0, turns);
  return quadrant % 4 < 2 ? size : -size;
}

// std::lgamma writes a global variable.
double log_gamma(double a, double /*unused*/) {
  int sign = 0;
  return lgamma_r(a, &sign);
}

struct MathsFunction {
  std::string_view name;
  double (*compute)(double, double);
};

constexpr auto maths_table = std::to_array<MathsFunction>({
    {"exp", [](double a, double) { return std::exp(a); }},
    {"exp2", [](double a, double) { return std::exp2(a); }},
    {"expm1", [](double a, double) { return std::expm1(a); }},
    {"log", [](double a, double) { return std::log(a); }},
    {"log2", [](double a, double) { return std::log2(a); }},
    {"log10", [](double a, double) { return std::log10(a); }},
    {"log1p", [](double a, double) { return std::log1p(a); }},
    {"logb", [](double a, double) { return std::logb(a); }},
    {"sin", [](double a, double) { return std::sin(a); }},
    {"cos", [](double a, double) { return std::cos(a); }},
    {"tan", [](double a, double) { return std::tan(a); }},
    {"asin", [](double a, double) { return std::asin(a); }},
    {"acos", [](double a, double) { return std::acos(a); }},
    {"atan", [](double a, double) { return std::atan(a); }},
    {"sinh", [](double a, double) { return std::sinh(a); }},
    {"cosh", [](double a, double) { return std::cosh(a); }},
    {"tanh", [](double a, double) { return std::tanh(a); }},
    {"asinh", [](double a, double) { return std::asinh(a); }},
    {"acosh", [](double a, double) { return std::acosh(a); }},
    {"atanh", [](double a, double) { return std::atanh(a); }},
    {"erf", [](double a, double) { return std::erf(a); }},
    {"erfc", [](double a, double) { return std::erfc(a); }},
    {"tgamma", [](double a, double) { return std::tgamma(a); }},
    {"cbrt", [](double a, double) { return std::cbrt(a); }},
    {"round", [](double a, double) { return std::round(a); }},
    {"pow", [](double a, double b) { return std::pow(a, b); }},
    {"atan2", [](double a, double b) { return std::atan2(a, b); }},
    {"hypot", [](double a, double b) { return std::hypot(a, b); }},
    {"fmod", [](double a, double b) { return std::fmod(a, b); }},
    {"remainder", [](double a, double b) { return std::remainder(a, b); }},
    {"fdim", [](double a, double b) { return std::fdim(a, b); }},
    {"exp10", [](double a, double) { return std::pow(10.0, a); }},
    {"sinpi", [](double a, double) { return sine_of_half_turns(a, false); }},
    {"cospi", [](double a, double) { return sine_of_half_turns(a, true); }},
    {"lgamma", log_gamma},
    {"ldexp",
     [](double a, double b) { return std::ldexp(a, static_cast<int>(std::fmax(std::fmin(b, 1e4), -1e4))); }},
    {"nextafter", [](double a, double b) { return std::nextafter(a, b); }},
});

template <std::size_t k = 0>
Handler tabled_handler(const Instruction& instruction) {
  if constexpr (k == maths_table.size()) {
    return nullptr;
  } else {
    if (!instruction.has(maths_table[k].name)) return tabled_handler<k + 1>(instruction);
    return lanewise([](Bits a, Bits b, Settings s) {
      if (s.type == Type::f64)
        return to_bits(maths_table[k].compute(from_bits<double>(a), from_bits<double>(b)));
      return to_bits(static_cast<float>(maths_table[k].compute(from_bits<float>(a), from_bits<float>(b))));
    });
  }
}

}  // namespace

Handler maths_handler(const Instruction& instruction) {
  if (instruction.type == Type::f32 && instruction.has("nextafter"))
    return lanewise([](float a, float b) { return std::nextafter(a, b); });
  return instruction.type == Type::f32 || instruction.type == Type::f64 ? tabled_handler(instruction)
                                                                        : nullptr;
}

}  // namespace warpwalk::cpu
