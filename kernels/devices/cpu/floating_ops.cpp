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
  const double wide = saturated(Function{}(half_value(halves, settings)...), settings);
  const Bits result = devices::rounded_to(Scalar::f16, wide, settings.rounding);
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

template <typename Function, typename Correction, std::size_t... k>
Handler corrected_by_type(Type type, std::index_sequence<k...> /*operands*/) {
  if (type == Type::f64) {
    return lanewise(
        [](Each<k, double>... x, Settings s) { return Correction{}(Function{}(x...), x..., s.rounding); });
  }
  return lanewise([](Each<k, float>... x, Settings s) {
    const float result = Correction{}(Function{}(flushed(x, s)...), flushed(x, s)..., s.rounding);
    return static_cast<float>(saturated(flushed(result, s), s));
  });
}

// `Function` rounds to nearest. `Correction` takes its result and operands to that of another rounding.
template <std::size_t operands, typename Function, typename Correction>
Handler of(const Instruction& instruction, Function function, Correction /*correction*/) {
  const bool is_wide = instruction.type == Type::f32 || instruction.type == Type::f64;
  if (!is_wide || devices::rounding_of(instruction).is_nearest()) return of<operands>(instruction, function);
  return corrected_by_type<Function, Correction>(instruction.type, std::make_index_sequence<operands>{});
}

// Those that may name a rounding.
Handler basic_arithmetic(const Instruction& instruction) {
  using devices::rounded_multiply_add;
  using devices::rounded_quotient;
  using devices::Rounding;
  const std::string& name = instruction.name;
  if (name == "add") {
    return of<2>(
        instruction, [](auto a, auto b) { return a + b; },
        []<typename T>(T sum, T a, T b, Rounding r) { return rounded_multiply_add(sum, a, T{1}, b, r); });
  }
  if (name == "sub") {
    return of<2>(
        instruction, [](auto a, auto b) { return a - b; },
        []<typename T>(T sum, T a, T b, Rounding r) { return rounded_multiply_add(sum, a, T{1}, -b, r); });
  }
  if (name == "mul") {
    return of<2>(
        instruction, [](auto a, auto b) { return a * b; },
        []<typename T>(T product, T a, T b, Rounding r) {
          return rounded_multiply_add(product, a, b, std::copysign(T{0}, product), r);
        });
  }
  if (name == "fma" || name == "mad") {
    return of<3>(
        instruction, [](auto a, auto b, auto c) { return devices::fused_multiply_add(a, b, c); },
        [](auto... all) { return rounded_multiply_add(all...); });
  }
  if (name == "div") {
    return of<2>(
        instruction, [](auto a, auto b) { return a / b; },
        [](auto... all) { return rounded_quotient(all...); });
  }
  if (name == "rcp") {
    return of<1>(
        instruction, [](auto a) { return 1 / a; },
        []<typename T>(T quotient, T a, Rounding r) { return rounded_quotient(quotient, T{1}, a, r); });
  }
  if (name != "sqrt") return nullptr;
  return of<1>(
      instruction, [](auto a) { return std::sqrt(a); },
      [](auto... all) { return devices::rounded_root(all...); });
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

Handler elementary_function(const Instruction& instruction) {
  const std::string& name = instruction.name;
  if (instruction.type == Type::f64 && instruction.has("ftz")) {
    if (name == "rcp") return lanewise([](double a) { return high_word(1 / high_word(a)); });
    if (name == "rsqrt") return lanewise([](double a) { return high_word(1 / std::sqrt(high_word(a))); });
  }
  if (name == "rsqrt") return of<1>(instruction, [](auto a) { return 1 / std::sqrt(a); });
  // As doubles, since C libraries differ in the last bit of these floats.
  if (name == "sin")
    return of<1>(instruction, []<typename T>(T a) { return static_cast<T>(std::sin(double{a})); });
  if (name == "cos")
    return of<1>(instruction, []<typename T>(T a) { return static_cast<T>(std::cos(double{a})); });
  if (name == "tanh")
    return of<1>(instruction, []<typename T>(T a) { return static_cast<T>(std::tanh(double{a})); });
  if (name == "ex2") return of<1>(instruction, [](auto a) { return std::exp2(a); });
  if (name == "lg2") return of<1>(instruction, [](auto a) { return std::log2(a); });
  return basic_arithmetic(instruction);
}

}  // namespace

Handler floating_handler(const Instruction& instruction) {
  const std::string& name = instruction.name;
  if (name == "div" && instruction.has("approx")) return fast_division(instruction);
  if (name == "neg") return of<1>(instruction, [](auto a) { return -a; });
  if (name == "abs") return of<1>(instruction, [](auto a) { return std::fabs(a); });
  if (name == "min" || name == "max") return extreme(instruction);
  if (name != "copysign") return elementary_function(instruction);
  return lanewise([](Bits sign, Bits size, Settings s) {
    const Bits sign_bit = Bits{1} << (s.type == Type::f32 ? 31 : 63);
    return (sign & sign_bit) | (size & ~sign_bit);
  });
}

}  // namespace warpwalk::cpu
