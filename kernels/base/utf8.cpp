#include "kernels/base/utf8.hpp"

#include <utf8.h>

namespace warpwalk::utf8 {

std::optional<char32_t> code_of(std::string_view text) {
  if (text.empty() || ::utf8::find_invalid(text.substr(0, 4)) == 0) return std::nullopt;
  return ::utf8::unchecked::peek_next(text.begin());
}

std::size_t character_end(std::string_view text, std::size_t at) {
  if (at >= text.size()) return text.size();
  if (!code_of(text.substr(at))) return at + 1;
  const char* end = &text[at];
  ::utf8::unchecked::next(end);
  return static_cast<std::size_t>(end - text.data());
}

std::size_t character_start(std::string_view text, std::size_t end) {
  for (std::size_t length = 2; length <= 4 && length <= end; ++length) {
    if (character_end(text, end - length) == end) return end - length;
  }
  return end == 0 ? 0 : end - 1;
}

}  // namespace warpwalk::utf8
