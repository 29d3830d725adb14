// Floating-point arithmetic. Approximate instructions get the host's exact result, so their last bits differ
// from a GPU's.
#include "kernels/devices/cpu/lanewise.hpp"

namespace warpwalk::cpu {
namespace {

template <std::size_t, typename T>
using Each = T;

// Doubles are wide enough that rounding their result again gives the right half.
template <typename Function, typename... Half>
Bits on_halves(Settings settings, Half... halves) {
  const Bits result =
      from_double(Scalar::f16, saturated(Function{}(half_value(halves, settings)...), settings));
  return flushed_half(result, settings);
}

template <typename Function, std::size_t... k>
Handler by_type(const Instruction& instruction, std::index_sequence<k...> /*operands*/) {
  switch (instruction.type) {
    case Type::f64: return lanewise([](Each<k, double>... x) { return Function{}(x...); });
    case Type::f32:
      if (!instruction.has("ftz") && !instruction.has("sat")) {
        return lanewise([](Each<k, float>... x) { return Function{}(x...); });
      }
      return lanewise([](Each<k, float>... x, Settings s) {
        return static_cast<float>(saturated(flushed(Function{}(flushed(x, s)...), s), s));
      });
    case Type::f16:
      return lanewise([](Each<k, Bits>... x, Settings s) { return on_halves<Function>(s, x...); });
    default:
      return lanewise([](Each<k, Bits>... x, Settings s) {
        return on_halves<Function>(s, x...) | (on_halves<Function>(s, (x >> 16)...) << 16);
      });
  }
}

template <std::size_t operands, typename Function>
Handler of(const Instruction& instruction, Function /*function*/) {
  return by_type<Function>(instruction, std::make_index_sequence<operands>{});
}

// A NaN loses to a number, and -0 lies below +0.
template <typename T>
T lower_of(T a, T b) {
  return std::isnan(a) || b < a || (a == b && std::signbit(b)) ? b : a;
}

template <typename T>
T higher_of(T a, T b) {
  return std::isnan(a) || b > a || (a == b && !std::signbit(b)) ? b : a;
}

Handler extreme(const Instruction& instruction) {
  const bool lowest = instruction.name == "min";
  if (instruction.has("NaN")) {
    if (lowest)
      return of<2>(instruction,
                   [](auto a, auto b) { return std::isunordered(a, b) ? a + b : lower_of(a, b); });
    return of<2>(instruction,
                 [](auto a, auto b) { return std::isunordered(a, b) ? a + b : higher_of(a, b); });
  }
  if (lowest) return of<2>(instruction, [](auto a, auto b) { return lower_of(a, b); });
  return of<2>(instruction, [](auto a, auto b) { return higher_of(a, b); });
}

// The GPU multiplies by the reciprocal, which past 2^126 is subnormal and flushed.
Handler fast_division(const Instruction& instruction) {
  return of<2>(instruction, [](auto a, auto b) {
    return std::fabs(b) > 0x1p126F ? a * std::copysign(decltype(b){}, b) : a / b;
  });
}

// All that rcp and rsqrt with .approx.ftz.f64 read and write.
double high_word(double value) {
  if (std::isnan(value)) return from_bits<double>(0x7fffffff00000000);
  const Bits kept = std::fpclassify(value) == FP_SUBNORMAL ? Bits{1} << 63 : ~Bits{0} << 32;
  return from_bits<double>(to_bits(value) & kept);
}

Handler transcendental(const Instruction& instruction) {
  const std::string& name = instruction.name;
  if (instruction.type == Type::f64 && instruction.has("ftz")) {
    if (name == "rcp") return lanewise([](double a) { return high_word(1 / high_word(a)); });
    if (name == "rsqrt") return lanewise([](double a) { return high_word(1 / std::sqrt(high_word(a))); });
  }
  if (name == "sqrt") return of<1>(instruction, [](auto a) { return std::sqrt(a); });
  if (name == "rsqrt") return of<1>(instruction, [](auto a) { return 1 / std::sqrt(a); });
  if (name == "rcp") return of<1>(instruction, [](auto a) { return 1 / a; });
  if (name == "sin") return of<1>(instruction, [](auto a) { return std::sin(a); });
  if (name == "cos") return of<1>(instruction, [](auto a) { return std::cos(a); });
  if (name == "ex2") return of<1>(instruction, [](auto a) { return std::exp2(a); });
  if (name == "lg2") return of<1>(instruction, [](auto a) { return std::log2(a); });
  if (name == "tanh") return of<1>(instruction, [](auto a) { return std::tanh(a); });
  return nullptr;
}

}  // namespace

Handler floating_handler(const Instruction& instruction) {
  const std::string& name = instruction.name;
  if (name == "add") return of<2>(instruction, [](auto a, auto b) { return a + b; });
  if (name == "sub") return of<2>(instruction, [](auto a, auto b) { return a - b; });
  if (name == "mul") return of<2>(instruction, [](auto a, auto b) { return a * b; });
  if (name == "div" && instruction.has("approx")) return fast_division(instruction);
  if (name == "div") return of<2>(instruction, [](auto a, auto b) { return a / b; });
  if (name == "fma" || name == "mad")
    return of<3>(instruction, [](auto a, auto b, auto c) { return std::fma(a, b, c); });
  if (name == "neg") return of<1>(instruction, [](auto a) { return -a; });
  if (name == "abs") return of<1>(instruction, [](auto a) { return std::fabs(a); });
  if (name == "min" || name == "max") return extreme(instruction);
  if (name != "copysign") return transcendental(instruction);
  return lanewise([](Bits sign, Bits size, Settings s) {
    const Bits sign_bit = Bits{1} << (s.type == Type::f32 ? 31 : 63);
    return (sign & sign_bit) | (size & ~sign_bit);
  });
}

}  // namespace warpwalk::cpu
