// A number as the user gave it, before a kernel's parameter says what type it is.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/trace/value.hpp"

namespace warpwalk::spec {

// Holds every signed and every unsigned 64-bit integer.
__extension__ using WideInteger = __int128;

struct Number {
  bool is_integer = true;  // As in C: 2 is one, and 2.0 is not.
  WideInteger integer = 0;
  double real = 0;
  bool lost_remainder = false;  // A division of integers dropped one on the way here.

  static Number of_integer(WideInteger value) { return {true, value, static_cast<double>(value)}; }
  static Number of_real(double value) { return {false, 0, value}; }

  [[nodiscard]] bool is_true() const { return real != 0; }

  std::partial_ordering operator<=>(const Number& other) const {
    return is_integer && other.is_integer ? integer <=> other.integer : real <=> other.real;
  }
  bool operator==(const Number& other) const { return std::is_eq(*this <=> other); }
};

// Reads "12", "-0.5", "1e6", "0xff", "true", "inf" or "nan". None if that is not all of the text.
std::optional<Number> parse_number(std::string_view text);

std::string to_string(const Number& number);

// Each throws InputError if the number has a fraction or is too large for the type. Floating types round.
std::int64_t to_integer(const Number& number);
Bits to_bits(const Number& number, Scalar scalar);

}  // namespace warpwalk::spec
