// Steps through UTF-8. Safe on any bytes: each that is no part of a character takes one step too.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace warpwalk::utf8 {

constexpr char32_t replacement = 0xfffd;

constexpr bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

// Of the character that opens the text. None if that is not well formed.
std::optional<char32_t> code_of(std::string_view text);

// Where the character at `at` ends, and where the one that ends at `end` starts.
std::size_t character_end(std::string_view text, std::size_t at);
std::size_t character_start(std::string_view text, std::size_t end);

inline std::string_view character_at(std::string_view text, std::size_t at) {
  return text.substr(at, character_end(text, at) - at);
}

}  // namespace warpwalk::utf8
