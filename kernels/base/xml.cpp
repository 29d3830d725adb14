#include "kernels/base/xml.hpp"

#include <algorithm>

#include "kernels/base/utf8.hpp"

namespace warpwalk::inline base {
namespace {

// Of the character that opens the text, or 0 if XML cannot hold it.
std::size_t character_length(std::string_view text) {
  const std::string_view character = utf8::character_at(text, 0);
  const char32_t code = utf8::code_of(character).value_or(0);
  const bool is_control = code < ' ' && code != '\n' && code != '\t';
  return is_control || code == 0xfffe || code == 0xffff ? 0 : character.size();
}

}  // namespace

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    switch (text[0]) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += length == 0 ? "\uFFFD" : text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return escaped;
}

}  // namespace warpwalk::inline base
