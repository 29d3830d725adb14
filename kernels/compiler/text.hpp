// Small helpers for reading the compiler's text.
#pragma once

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <string_view>

namespace warpwalk::compiler {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

// How many characters both start with.
inline std::size_t shared_start(std::string_view a, std::string_view b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

// Removes the first line from `text` and returns it, less its newline.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// Removes the number that `text` starts with and returns it; 0 if there is none.
inline int take_number(std::string_view& text, int base = 10) {
  int number = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number, base).ptr;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

}  // namespace warpwalk::compiler
