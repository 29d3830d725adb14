#include "kernels/launch/spec/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/base/error.hpp"
#include "messages/formulas.hpp"

namespace warpwalk::spec {
namespace {

using Numbers = std::span<const Number>;

WideInteger checked(WideInteger value, bool has_wrapped = false) {
  constexpr WideInteger too_large = WideInteger{1} << 126;  // So that no sum wraps.
  if (has_wrapped || value >= too_large || value <= -too_large) throw InputError(msg::result_overflows());
  return value;
}

WideInteger product(WideInteger a, WideInteger b) {
  WideInteger result = 0;
  const bool has_wrapped = __builtin_mul_overflow(a, b, &result);
  return checked(result, has_wrapped);
}

WideInteger power(WideInteger base, WideInteger exponent) {
  WideInteger result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 != 0) result = product(result, base);
    if (exponent > 1) base = product(base, base);
  }
  return result;
}

WideInteger integer_operation(std::string_view symbol, WideInteger a, WideInteger b) {
  if (symbol == "+") return checked(a + b);
  if (symbol == "-") return checked(a - b);
  if (symbol == "*") return product(a, b);
  if (symbol == "/") return a / b;
  if (symbol == "%") return a % b;
  if (symbol == "^") return power(a, b);
  if (b < 0 || b > 63) throw InputError(msg::bad_shift(fmt::to_string(b)));
  return symbol == "<<" ? product(a, WideInteger{1} << b) : a >> b;
}

double real_operation(std::string_view symbol, double a, double b) {
  if (symbol == "+") return a + b;
  if (symbol == "-") return a - b;
  if (symbol == "*") return a * b;
  if (symbol == "/") return a / b;
  if (symbol == "%") return std::fmod(a, b);
  if (symbol == "^") return std::pow(a, b);
  throw InputError(msg::needs_whole_numbers(symbol));
}

std::optional<bool> truth_of(std::string_view symbol, const Number& a, const Number& b) {
  if (symbol == "&&" || symbol == "||") return b.is_true();
  if (symbol == "==" || symbol == "!=") return (a == b) == (symbol == "==");
  if (symbol == "<" || symbol == ">") return symbol == "<" ? a < b : a > b;
  if (symbol == "<=" || symbol == ">=") return symbol == "<=" ? a <= b : a >= b;
  return std::nullopt;
}

Number least(Numbers given) {
  return std::accumulate(given.begin(), given.end(), given[0],
                         [](Number a, Number b) { return a < b ? a : b; });
}

Number greatest(Numbers given) { return std::ranges::max(given); }

Number magnitude(Numbers given) {
  return operate("*", given[0], [&] { return Number::of_integer(std::signbit(given[0].real) ? -1 : 1); });
}

Number quotient_rounded_up(Numbers given) {
  const Number quotient = operate("/", given[0], [&] { return given[1]; });
  if (!quotient.is_integer) return Number::of_integer(to_integer(Number::of_real(std::ceil(quotient.real))));
  const WideInteger rest = given[0].integer % given[1].integer;
  return Number::of_integer(quotient.integer + (rest != 0 && (rest < 0) == (given[1].integer < 0) ? 1 : 0));
}

Number binary_logarithm(Numbers given) {
  const double exponent = std::log2(given[0].real);
  const bool is_whole = given[0].is_integer && exponent >= 0 && std::trunc(exponent) == exponent;
  return is_whole ? Number::of_integer(static_cast<int>(exponent)) : Number::of_real(exponent);
}

Number with_significant_digits(Numbers given) {
  const std::int64_t digits = to_integer(given[1]);
  if (digits < 1 || digits > 17) throw InputError(msg::bad_digit_count());
  return Number::of_real(std::strtod(fmt::format("{:.{}e}", given[0].real, digits - 1).c_str(), nullptr));
}

}  // namespace

Number operate(std::string_view symbol, const Number& left, const std::function<Number()>& right) {
  if (symbol == (left.is_true() ? "||" : "&&")) return Number::of_integer(left.is_true());
  const Number other = right();
  if (const std::optional<bool> truth = truth_of(symbol, left, other)) return Number::of_integer(*truth);
  if ((symbol == "/" || symbol == "%") && !other.is_true()) throw InputError(msg::divides_by_zero());
  const bool on_integers = left.is_integer && other.is_integer && (symbol != "^" || other.integer >= 0);
  Number result = on_integers ? Number::of_integer(integer_operation(symbol, left.integer, other.integer))
                              : Number::of_real(real_operation(symbol, left.real, other.real));
  result.lost_remainder = left.lost_remainder || other.lost_remainder ||
                          (on_integers && symbol == "/" && left.integer % other.integer != 0);
  return result;
}

const std::map<std::string, NumberFunction>& number_functions() {
  static const std::map<std::string, NumberFunction> functions{{"min", {1, 64, least}},
                                                               {"max", {1, 64, greatest}},
                                                               {"abs", {1, 1, magnitude}},
                                                               {"ceil_div", {2, 2, quotient_rounded_up}},
                                                               {"log2", {1, 1, binary_logarithm}},
                                                               {"round", {2, 2, with_significant_digits}}};
  return functions;
}

void check_argument_count(const std::string& function, std::size_t count, std::size_t fewest,
                          std::size_t most) {
  if (count >= fewest && count <= most) return;
  throw InputError(msg::wrong_argument_count(function, fewest == most, count < fewest,
                                             count < fewest ? fewest : most, count));
}

}  // namespace warpwalk::spec
