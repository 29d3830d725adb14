#include "kernels/base/encoding.hpp"

#include <iconv.h>
#include <utf8.h>

#include <sstream>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "messages/files.hpp"

namespace warpwalk::inline base {
namespace {

using namespace std::string_view_literals;

// Null if there is no mark.
const char* marked_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ? "UTF-16" : nullptr;
}

// Statistical detectors misjudge a file with few accents, even in UTF-8, so this goes by rule. Latin-1 has
// the five bytes that Windows-1252 lacks, and so comments in any other code page do no harm.
const char* encoding_of(std::string_view bytes) {
  if (const char* marked = marked_encoding(bytes)) return marked;
  if (::utf8::is_valid(bytes)) return "UTF-8";
  return bytes.find_first_of("\x81\x8d\x8f\x90\x9d") == std::string_view::npos ? "WINDOWS-1252"
                                                                               : "ISO-8859-1";
}

}  // namespace

bool has_byte_order_mark(std::string_view bytes) {
  return bytes.starts_with(utf8_byte_order_mark) || marked_encoding(bytes) != nullptr;
}

std::optional<std::string> in_utf8(std::string_view bytes) {
  if (bytes.starts_with(utf8_byte_order_mark)) bytes.remove_prefix(utf8_byte_order_mark.size());
  std::string text(bytes.size() * 3, '\0');
  char* from = const_cast<char*>(bytes.data());  // iconv only reads it.
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding_of(bytes));
  require(reinterpret_cast<std::intptr_t>(converter) != -1, "iconv knows the encoding");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  if (unread != 0 || text.find('\0') != std::string::npos) return std::nullopt;
  return text;
}

std::string with_plain_line_ends(std::string_view utf8_text) {
  if (utf8_text.starts_with(utf8_byte_order_mark)) utf8_text.remove_prefix(utf8_byte_order_mark.size());
  std::string plain;
  char last = 0;
  for (const char c : utf8_text) {
    if (c != '\n' || last != '\r') plain += c == '\r' ? '\n' : c;
    last = c;
  }
  return plain;
}

std::string decode_text(std::string_view bytes, const std::string& name) {
  const std::optional<std::string> text = in_utf8(bytes);
  if (!text) throw InputError(name, 0, msg::not_text());
  return with_plain_line_ends(*text);
}

// In Shift-JIS, GBK and Big5 a character may end in the byte of a backslash. At the end of a comment, that
// would make the compiler skip the next line of code.
std::string decode_source(std::string_view bytes, const std::string& name) {
  std::string text = decode_text(bytes, name);
  if (marked_encoding(bytes) != nullptr || ::utf8::is_valid(bytes)) return text;
  std::istringstream lines(text);
  bool swallows = false;
  int above = 0;
  for (std::string whole; std::getline(lines, whole); ++above) {
    const std::string_view line = words::trim(whole);
    if (swallows && !line.empty() && !line.starts_with("//"))
      throw InputError(name, above, msg::comment_ends_in_backslash());
    swallows = line.find("//") != std::string_view::npos && line.ends_with('\\') &&
               (line[line.size() - 2] & 0x80) != 0;
  }
  return text;
}

}  // namespace warpwalk::inline base
