// Turns the bytes of a saved file into UTF-8 text. docs/limits.md lists the encodings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpwalk::inline base {

constexpr std::string_view utf8_byte_order_mark = "\xef\xbb\xbf";

// In any encoding.
bool has_byte_order_mark(std::string_view bytes);

// With no byte-order mark, and its line ends as they are. None if the bytes are not text.
std::optional<std::string> in_utf8(std::string_view bytes);

// UTF-8 with \n line ends and no byte-order mark.
std::string with_plain_line_ends(std::string_view utf8_text);

// As with_plain_line_ends gives it. These throw InputError at `name`.
std::string decode_text(std::string_view bytes, const std::string& name);
std::string decode_source(std::string_view bytes, const std::string& name);

}  // namespace warpwalk::inline base
