#include "app/session/editing/line_notes.hpp"

#include <algorithm>

namespace warpwalk::editing {
namespace {

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; start <= text.size(); start += lines.back().size() + 1)
    lines.push_back(text.substr(start, text.find('\n', start) - start));
  return lines;
}

}  // namespace

std::vector<LineNote> follow_edits(const std::vector<LineNote>& notes, std::string_view before,
                                   std::string_view after) {
  if (notes.empty()) return {};
  const std::vector<std::string_view> old_lines = lines_of(before);
  const std::vector<std::string_view> new_lines = lines_of(after);
  const auto same_above = std::ranges::mismatch(old_lines, new_lines).in1 - old_lines.begin();
  const auto same_below =
      std::mismatch(old_lines.rbegin(), old_lines.rend(), new_lines.rbegin(), new_lines.rend()).first -
      old_lines.rbegin();
  std::vector<LineNote> moved;
  for (LineNote note : notes) {
    note.line = std::min(note.line, old_lines.size() - 1);
    const auto line = static_cast<std::ptrdiff_t>(note.line);
    if (line >= same_above && old_lines.size() != new_lines.size()) {
      if (line + same_below < std::ssize(old_lines)) continue;
      note.line = note.line + new_lines.size() - old_lines.size();
    }
    moved.push_back(std::move(note));
  }
  return moved;
}

}  // namespace warpwalk::editing
