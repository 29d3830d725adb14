#include "kernels/launch/spec/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "messages/formulas.hpp"

namespace warpwalk::spec {
namespace {

std::optional<std::uint64_t> parse_whole(std::string_view text, int base) {
  std::uint64_t value = 0;
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

Bits integer_bits(const Number& number, Scalar scalar) {
  if (!number.is_integer && number.real != std::floor(number.real))
    throw InputError(msg::not_whole(to_string(number)));
  const std::uint32_t size = size_of(scalar);
  const WideInteger values = scalar == Scalar::boolean ? 2 : WideInteger{1} << (8 * size);
  const WideInteger lowest = is_signed_integer(scalar) ? -values / 2 : 0;
  const WideInteger highest = lowest + values - 1;
  const WideInteger value =
      number.is_integer ? number.integer : static_cast<WideInteger>(std::clamp(number.real, -0x1p70, 0x1p70));
  if (value < lowest || value > highest)
    throw InputError(msg::outside_type(to_string(number), layout_of(scalar).name, fmt::to_string(lowest),
                                       fmt::to_string(highest)));
  return truncate(static_cast<Bits>(value), size);
}

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  const std::string lower = words::lower_case(text);
  if (lower == "true" || lower == "false") return Number::of_integer(lower == "true" ? 1 : 0);
  std::string_view digits = lower;
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  if (digits.starts_with('-')) return std::nullopt;

  const auto whole = digits.starts_with("0x") ? parse_whole(digits.substr(2), 16) : parse_whole(digits, 10);
  if (whole) return Number::of_integer(negative ? -WideInteger{*whole} : WideInteger{*whole});
  if (const auto real = words::real_number(digits)) return Number::of_real(negative ? -*real : *real);
  return std::nullopt;
}

std::string to_string(const Number& number) {
  return number.is_integer ? fmt::format("{}", number.integer) : fmt::format("{}", number.real);
}

std::int64_t to_integer(const Number& number) {
  return static_cast<std::int64_t>(integer_bits(number, Scalar::i64));
}

Bits to_bits(const Number& number, Scalar scalar) {
  if (!is_floating(scalar)) return integer_bits(number, scalar);
  if (number.lost_remainder) throw InputError(msg::integer_division(to_string(number)));
  if (is_in_range(scalar, number.real)) return from_double(scalar, number.real);
  const bool is_large = std::isfinite(number.real) && (number.real > 0 || scalar != Scalar::e8m0);
  throw InputError(msg::no_float_of_type(to_string(number), is_large, layout_of(scalar).name));
}

}  // namespace warpwalk::spec
