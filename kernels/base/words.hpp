// Small jobs on text that people typed, and on the messages that answer them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::words {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_name_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}
bool is_name(std::string_view text);

// Splits at the commas that lie outside all brackets.
std::vector<std::string> split_list(std::string_view text);

// "a, b and c", with `last_joint` in place of "and".
std::string listed(const std::vector<std::string>& items, std::string_view last_joint = "and");

// "1 element", "2 elements".
std::string counted(std::uint64_t count, std::string_view noun);

// Cut to a length that suits a message.
std::string shortened(std::string_view text);

// The one that `word` may be a slip for. Empty if none is close.
std::string nearest(std::string_view word, const std::vector<std::string>& known);

// None unless it is all digits, and fits.
std::optional<std::uint32_t> whole_number(std::string_view text);

// A decimal number with no sign, "inf" or "nan". None for anything else, or if a double cannot hold it.
std::optional<double> real_number(std::string_view text);

// As one word of a shell command.
std::string shell_word(std::string_view text);

}  // namespace warpwalk::words
