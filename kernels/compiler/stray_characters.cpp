#include "kernels/compiler/stray_characters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "kernels/base/utf8.hpp"
#include "kernels/compiler/compilers_words.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/compiler/tokens.hpp"
#include "messages/compiler.hpp"

namespace warpwalk::compiler {
namespace {

constexpr std::size_t most_strays_named = 10;

struct LookAlike {
  char32_t first;
  char32_t last;
  std::string_view name;
  std::string_view plain;
};

constexpr auto look_alikes = std::to_array<LookAlike>({{0x00a0, 0x00a0, "a no-break space", " "},
                                                       {0x00ab, 0x00ab, "a guillemet", "<<"},
                                                       {0x00ad, 0x00ad, "a soft hyphen", ""},
                                                       {0x00bb, 0x00bb, "a guillemet", ">>"},
                                                       {0x00d7, 0x00d7, "a multiplication sign", "*"},
                                                       {0x02c6, 0x02c6, "a circumflex accent", "^"},
                                                       {0x02dc, 0x02dc, "a small tilde", "~"},
                                                       {0x037e, 0x037e, "a Greek question mark", ";"},
                                                       {0x2000, 0x200a, "a typographic space", " "},
                                                       {0x200b, 0x200b, "a zero-width space", ""},
                                                       {0x200c, 0x200f, "an invisible mark", ""},
                                                       {0x2010, 0x2012, "a typographic hyphen", "-"},
                                                       {0x2013, 0x2013, "an en dash", "-"},
                                                       {0x2014, 0x2014, "an em dash", "--"},
                                                       {0x2018, 0x201b, "a curly quote", "'"},
                                                       {0x201c, 0x201f, "a curly quote", "\""},
                                                       {0x2026, 0x2026, "an ellipsis", "..."},
                                                       {0x2028, 0x2029, "a line separator", "\n"},
                                                       {0x202a, 0x202e, "an invisible mark", ""},
                                                       {0x202f, 0x202f, "a no-break space", " "},
                                                       {0x2060, 0x2060, "an invisible mark", ""},
                                                       {0x2192, 0x2192, "an arrow", "->"},
                                                       {0x2212, 0x2212, "a minus sign", "-"},
                                                       {0x2217, 0x2217, "an asterisk operator", "*"},
                                                       {0x2260, 0x2260, "a not-equal sign", "!="},
                                                       {0x2264, 0x2264, "a less-or-equal sign", "<="},
                                                       {0x2265, 0x2265, "a greater-or-equal sign", ">="},
                                                       {0x3000, 0x3000, "a full-width space", " "},
                                                       {0xfb00, 0xfb00, "a ligature", "ff"},
                                                       {0xfb01, 0xfb01, "a ligature", "fi"},
                                                       {0xfb02, 0xfb02, "a ligature", "fl"},
                                                       {0xfb03, 0xfb03, "a ligature", "ffi"}});

// What East Asian keyboards type in place of ! to ~.
constexpr char32_t first_full_width = 0xff01;
constexpr char32_t last_full_width = 0xff5e;

bool is_beyond_ascii(char byte) { return (byte & 0x80) != 0; }

StrayCharacter stray_at(std::string_view source, std::size_t offset) {
  const std::string_view bytes = utf8::character_at(source, offset);
  const char32_t code = utf8::code_of(bytes).value_or(utf8::replacement);

  StrayCharacter stray{offset, bytes.size()};
  std::string name = fmt::format("the character {}", bytes);
  const LookAlike* const end = look_alikes.data() + look_alikes.size();
  const LookAlike* known = std::find_if(look_alikes.data(), end, [&](const LookAlike& alike) {
    return alike.first <= code && code <= alike.last;
  });
  if (known != end) {
    name = known->name;
    stray.plain = known->plain;
  } else if (first_full_width <= code && code <= last_full_width) {
    name = "a full-width character";
    stray.plain = std::string(1, static_cast<char>('!' + (code - first_full_width)));
  }
  stray.name = fmt::format("{} (U+{:04X})", name, static_cast<std::uint32_t>(code));
  return stray;
}

Message stray_message(const StrayCharacter& stray) {
  if (!stray.plain) return msg::unknown_character(stray.column, stray.name);
  if (stray.plain == "\n") return msg::stray_character(stray.column, stray.name, msg::plain_line_break());
  return msg::stray_character(stray.column, stray.name,
                              stray.plain == " " ? msg::plain_space() : *stray.plain);
}

bool is_about_a_character(const Diagnostic& error) {
  return contains_any(compilers_words(error.message),
                      {"unrecognized token", "stray '", "not valid in an identifier", "unexpected character",
                       "not allowed in an identifier"});
}

}  // namespace

std::vector<StrayCharacter> find_stray_characters(std::string_view source) {
  if (std::ranges::none_of(source, is_beyond_ascii)) return {};
  Tokens tokens = tokenise(source);
  for (const std::vector<Token>& directive : tokens.directives) {
    // These hold prose, or a file's name.
    const bool is_free_text = directive[1] == "error" || directive[1] == "warning" ||
                              (directive[1] == "include" && directive.size() > 2 && directive[2] == "<");
    if (!is_free_text) tokens.code.insert(tokens.code.end(), directive.begin(), directive.end());
  }
  std::set<std::size_t> offsets;
  for (const Token& token : tokens.code) {
    if (is_beyond_ascii(token.text[0]) && !utf8::continues_character(token.text[0]))
      offsets.insert(token.text.data() - source.data());
  }
  std::vector<StrayCharacter> strays;
  int line = 1;
  int column = 1;
  std::size_t at = 0;
  for (const std::size_t offset : offsets) {
    for (; at < offset; ++at) {
      line += source[at] == '\n' ? 1 : 0;
      column = source[at] == '\n' ? 1 : column + (utf8::continues_character(source[at]) ? 0 : 1);
    }
    if (!strays.empty() && offset < strays.back().offset + strays.back().size) continue;
    strays.push_back(stray_at(source, offset));
    strays.back().line = line;
    strays.back().column = column;
  }
  return strays;
}

std::string with_plain_characters(std::string source) {
  // A repaired quote changes what lies inside a string, so it takes another look.
  for (std::size_t before = 0; before != source.size();) {
    before = source.size();
    std::string repaired;
    std::size_t done = 0;
    for (const StrayCharacter& stray : find_stray_characters(source)) {
      if (!stray.plain) continue;
      repaired.append(source, done, stray.offset - done).append(*stray.plain);
      done = stray.offset + stray.size;
    }
    source = repaired.append(source, done);
  }
  return source;
}

std::vector<Diagnostic> blame_stray_characters(std::vector<Diagnostic> errors,
                                               const std::vector<SourceFile>& files) {
  // A macro's stray character fails on the line that uses the macro.
  const bool any_is_unread = std::ranges::any_of(errors, is_about_a_character);
  bool is_the_cause = any_is_unread;
  std::vector<Diagnostic> named;
  std::set<std::tuple<std::string, int, std::string>> seen;
  for (const SourceFile& file : files) {
    for (const StrayCharacter& stray : find_stray_characters(file.text)) {
      if ((!stray.plain && !any_is_unread) || !seen.emplace(file.name, stray.line, stray.name).second)
        continue;
      is_the_cause = is_the_cause || std::ranges::any_of(errors, [&](const Diagnostic& error) {
                       return error.file == file.name && error.line == stray.line;
                     });
      named.push_back({file.name, stray.line, stray_message(stray)});
    }
  }
  if (!is_the_cause || named.empty()) return errors;
  if (named.size() > most_strays_named) {
    named.resize(most_strays_named);
    named.push_back({"", 0, msg::more_stray_characters()});
  }
  return named;
}

}  // namespace warpwalk::compiler
