#include "kernels/compiler/source/sass.hpp"

#include <fmt/format.h>

#include "kernels/base/words.hpp"
#include "kernels/compiler/text.hpp"

namespace warpwalk::source {
namespace {

// //## File "2", line 84 inlined at "1", line 13
Place place_in_sass_comment(std::string_view comment, const compiler::Compiled& compiled) {
  constexpr std::string_view mark = "\", line ";
  const std::size_t end = comment.find(mark);
  if (end == std::string_view::npos) return {};
  std::string_view file = comment.substr(comment.find_last_not_of("0123456789", end - 1) + 1);
  std::string_view line = comment.substr(end + mark.size());
  return users_place(compiled, static_cast<std::uint32_t>(compiler::take_number(file)),
                     static_cast<std::uint32_t>(compiler::take_number(line)));
}

// /*0160*/  @!P0 BRA `(.L_x_2) ;
std::string sass_instruction_in(std::string_view line) {
  line = line.substr(0, line.rfind(';'));
  std::string text(words::trim(line.substr(line.find("*/") + 2)));
  if (const std::size_t target = text.find("`("); target != std::string::npos) {
    text.erase(std::min(text.find(')', target), text.size()), 1);
    text.erase(target, 2);
  }
  return text;
}

// After the last instruction come a branch to itself, which nothing reaches, and NOPs.
void drop_sass_padding(std::vector<compiler::CodeLine>& lines) {
  while (!lines.empty() && (lines.back().text == "NOP" || lines.back().text.ends_with(':'))) lines.pop_back();
  if (lines.size() > 2 && lines.back().text + ':' == "BRA " + lines[lines.size() - 2].text)
    lines.resize(lines.size() - 2);
}

}  // namespace

std::string with_numbers_as_file_names(std::string_view ptx) {
  constexpr std::string_view directive = ".file";
  std::string renamed;
  while (!ptx.empty()) {
    const std::string_view line = compiler::take_line(ptx);
    if (std::string_view rest = words::trim(line); rest.starts_with(directive)) {
      rest = words::trim(rest.substr(directive.size()));
      renamed += fmt::format("{0} {1} \"{1}\"", directive, compiler::take_number(rest));
    } else {
      renamed += line;
    }
    renamed += '\n';
  }
  return renamed;
}

std::vector<compiler::CodeLine> sass_of(std::string_view printed, const std::string& symbol,
                                        const compiler::Compiled& compiled) {
  printed.remove_prefix(std::min(printed.find("\n.text." + symbol + ":\n"), printed.size()));
  printed = printed.substr(0, printed.find("\t.section"));
  std::vector<compiler::CodeLine> lines;
  Place place;
  bool follows_comment = false;  // They go from the innermost call outwards.
  while (!printed.empty()) {
    const std::string_view line = words::trim(compiler::take_line(printed));
    const bool is_comment = line.starts_with("//## ");
    if (is_comment) {
      if (!follows_comment || place.line == 0) place = place_in_sass_comment(line, compiled);
    } else if (line.starts_with("/*")) {
      lines.push_back({sass_instruction_in(line), place});
    } else if (line.ends_with(':') && (line.starts_with(".L") || line.starts_with('$'))) {
      if (line.starts_with('$')) place = {};  // A function begins. The assembler's own have no lines.
      lines.push_back({std::string(line)});
    }
    follows_comment = is_comment;
  }
  drop_sass_padding(lines);
  return lines;
}

}  // namespace warpwalk::source
