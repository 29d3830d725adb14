#include "app/session/editing/text_buffer.hpp"

#include "kernels/base/encoding.hpp"
#include "kernels/base/utf8.hpp"
#include "kernels/base/words.hpp"

namespace warpwalk::editing {
namespace {

enum class Sort : std::uint8_t { blank, line_end, word, sign };

Sort sort_of(char byte) {
  if (byte == ' ' || byte == '\t') return Sort::blank;
  if (byte == '\n') return Sort::line_end;
  return words::is_name_character(byte) || (byte & 0x80) != 0 ? Sort::word : Sort::sign;
}

std::size_t run_start(std::string_view text, std::size_t at, Sort sort) {
  while (at > 0 && sort_of(text[at - 1]) == sort) --at;
  return at;
}

std::size_t run_end(std::string_view text, std::size_t at, Sort sort) {
  while (at < text.size() && sort_of(text[at]) == sort) ++at;
  return at;
}

}  // namespace

TextBuffer::TextBuffer(std::string_view file) {
  load(file);
  done_.clear();
}

std::string TextBuffer::file_contents() const {
  std::string file(has_mark_ ? utf8_byte_order_mark : "");
  for (const char byte : text_) {
    if (byte == '\n' && has_crlf_) file += '\r';
    file += byte;
  }
  return file;
}

void TextBuffer::load(std::string_view file) {
  has_mark_ = file.starts_with(utf8_byte_order_mark);
  has_crlf_ = 2 * std::ranges::count(file, '\r') > std::ranges::count(file, '\n');
  const std::size_t line = line_of(cursor_);
  const std::size_t column = column_of(cursor_);
  replace(0, text_.size(), with_plain_line_ends(file), EditKind::single);
  move_to(position_at(std::min(line, line_count() - 1), column));
}

std::size_t TextBuffer::line_end(std::size_t line) const {
  return line + 1 < line_count() ? line_starts_[line + 1] - 1 : text_.size();
}

std::size_t TextBuffer::line_of(std::size_t position) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, position) - line_starts_.begin()) -
         1;
}

std::size_t TextBuffer::column_of(std::size_t position) const {
  std::size_t column = 0;
  for (std::size_t at = line_start(line_of(position)); at < position; at = utf8::character_end(text_, at))
    column = column_after(text_[at], column);
  return column;
}

std::size_t TextBuffer::position_at(std::size_t line, std::size_t column) const {
  std::size_t at = line_start(line);
  for (std::size_t reached = 0; at < line_end(line); at = utf8::character_end(text_, at)) {
    const std::size_t next = column_after(text_[at], reached);
    if (reached + next > 2 * column) break;  // Nearer to its start than to its end.
    reached = next;
  }
  return at;
}

std::string TextBuffer::selected_text() const {
  return text_.substr(selection_start(), selection_end() - selection_start());
}

void TextBuffer::move_to(std::size_t position, bool extend) {
  cursor_ = std::min(position, text_.size());
  if (!extend) anchor_ = cursor_;
  wanted_column_.reset();
  open_group_ = EditKind::single;
}

std::size_t TextBuffer::indent_end(std::size_t line) const {
  return run_end(text_, line_start(line), Sort::blank);
}

std::size_t TextBuffer::destination(CursorMove where) const {
  const std::size_t line = line_of(cursor_);
  std::size_t at = cursor_;
  switch (where) {
    case CursorMove::left: return utf8::character_start(text_, at);
    case CursorMove::right: return utf8::character_end(text_, at);
    case CursorMove::word_left:
      if (at == line_start(line)) return destination(CursorMove::left);
      at = run_start(text_, at, Sort::blank);
      return at == line_start(line) ? at : run_start(text_, at, sort_of(text_[at - 1]));
    case CursorMove::word_right:
      if (at == line_end(line)) return destination(CursorMove::right);
      at = run_end(text_, at, Sort::blank);
      return at == line_end(line) ? at : run_end(text_, at, sort_of(text_[at]));
    case CursorMove::line_start: return at == indent_end(line) ? line_start(line) : indent_end(line);
    case CursorMove::line_end: return line_end(line);
    case CursorMove::top: return 0;
    case CursorMove::bottom: break;
  }
  return text_.size();
}

void TextBuffer::move(CursorMove where, bool extend) {
  if (!extend && anchor_ != cursor_ && (where == CursorMove::left || where == CursorMove::right)) {
    move_to(where == CursorMove::left ? selection_start() : selection_end());
  } else {
    move_to(destination(where), extend);
  }
}

void TextBuffer::move_lines(std::ptrdiff_t count, bool extend) {
  const std::size_t column = wanted_column_.value_or(column_of(cursor_));
  const std::ptrdiff_t line = static_cast<std::ptrdiff_t>(line_of(cursor_)) + count;
  if (line < 0 || line >= std::ssize(line_starts_)) {
    move_to(line < 0 ? 0 : text_.size(), extend);
  } else {
    move_to(position_at(static_cast<std::size_t>(line), column), extend);
  }
  wanted_column_ = column;
}

void TextBuffer::select_all() {
  move_to(0);
  move_to(text_.size(), true);
}

void TextBuffer::select_word(std::size_t position) {
  const bool ends_word = position > 0 && sort_of(text_[position - 1]) == Sort::word;
  const Sort sort =
      ends_word || position == line_end(line_of(position)) ? Sort::word : sort_of(text_[position]);
  move_to(run_start(text_, position, sort));
  move_to(run_end(text_, position, sort), true);
}

void TextBuffer::select_line(std::size_t line) {
  move_to(line_start(line));
  move_to(line_end(line) + 1, true);
}

void TextBuffer::type(std::string_view characters) {
  if (characters == " " && cursor_ > 0 && text_[cursor_ - 1] != ' ') open_group_ = EditKind::single;
  std::size_t from = selection_start();
  const std::size_t line = line_of(from);
  if (characters == "}" && from == indent_end(line)) from -= outdent_length(line);
  replace(from, selection_end(), characters, EditKind::typing);
}

void TextBuffer::paste(std::string_view text) {
  replace(selection_start(), selection_end(), with_plain_line_ends(text), EditKind::single);
}

void TextBuffer::break_line() {
  const std::size_t start = line_start(line_of(selection_start()));
  const std::string margin =
      "\n" + text_.substr(start, std::min(indent_end(line_of(start)), selection_start()) - start);
  const std::size_t from = run_start(text_, selection_start(), Sort::blank);
  const std::size_t to = from == start ? selection_end() : run_end(text_, selection_end(), Sort::blank);
  const bool opens = from > 0 && text_[from - 1] == '{';
  const std::string inner = opens ? margin + indent_unit() : margin;
  replace(from, to, opens && text_[to] == '}' ? inner + margin : inner, EditKind::single);
  move_to(from + inner.size());
}

void TextBuffer::erase(CursorMove where) {
  if (anchor_ != cursor_) {
    replace(selection_start(), selection_end(), "", EditKind::single);
    return;
  }
  const std::size_t other = destination(where);
  replace(std::min(other, cursor_), std::max(other, cursor_), "", EditKind::erasing);
}

// The first indented line sets the custom. The stars of a block comment are one space in, and say nothing.
std::string TextBuffer::indent_unit() const {
  for (std::size_t line = 0; line < line_count(); ++line) {
    const std::size_t length = indent_end(line) - line_start(line);
    if (length > 0 && text_[line_start(line)] == '\t') return "\t";
    if (length == 2 || length == 3 || length == 4) return text_.substr(line_start(line), length);
  }
  return "  ";
}

std::size_t TextBuffer::outdent_length(std::size_t line) const {
  return std::min(indent_end(line) - line_start(line), indent_unit().size());
}

void TextBuffer::indent() {
  if (line_of(anchor_) != line_of(cursor_)) {
    shift_lines(true);
    return;
  }
  const std::string unit = indent_unit();
  paste(unit.substr(column_of(selection_start()) % unit.size()));
}

void TextBuffer::outdent() { shift_lines(false); }

void TextBuffer::shift_lines(bool inwards) {
  const bool has_selection = anchor_ != cursor_;
  const std::size_t first = line_of(selection_start());
  const std::size_t last = line_of(has_selection ? selection_end() - 1 : cursor_);
  const std::string unit = indent_unit();
  std::string lines;
  for (std::size_t line = first; line <= last; ++line) {
    const std::size_t from = line_start(line) + (inwards ? 0 : outdent_length(line));
    if (inwards && from < line_end(line)) lines += unit;
    lines += text_.substr(from, line_end(line) - from) + (line < last ? "\n" : "");
  }
  const std::size_t from_end = line_end(last) - std::min(cursor_, line_end(last));
  replace(line_start(first), line_end(last), lines, EditKind::single);
  move_to(has_selection ? line_start(first) : line_end(last) - std::min(from_end, lines.size()));
  if (has_selection) move_to(line_end(last), true);
}

void TextBuffer::replace(std::size_t from, std::size_t to, std::string_view text, EditKind kind) {
  if (std::string_view(text_).substr(from, to - from) == text) {
    move_to(to);
    return;
  }
  const bool continues = kind != EditKind::single && kind == open_group_;
  done_.push_back({from, text_.substr(from, to - from), std::string(text), anchor_, cursor_, continues});
  undone_.clear();
  splice(from, to - from, text);
  open_group_ = kind;
}

void TextBuffer::splice(std::size_t at, std::size_t length, std::string_view text) {
  text_.replace(at, length, text);
  line_starts_.assign(1, 0);
  for (std::size_t end = text_.find('\n'); end != std::string::npos; end = text_.find('\n', end + 1))
    line_starts_.push_back(end + 1);
  move_to(at + text.size());
}

void TextBuffer::undo() {
  for (bool more = !done_.empty(); more; done_.pop_back()) {
    const Edit& edit = undone_.emplace_back(std::move(done_.back()));
    splice(edit.at, edit.inserted.size(), edit.removed);
    anchor_ = edit.anchor;
    cursor_ = edit.cursor;
    more = edit.continues;
  }
}

void TextBuffer::redo() {
  for (bool more = !undone_.empty(); more; more = !undone_.empty() && undone_.back().continues) {
    const Edit& edit = done_.emplace_back(std::move(undone_.back()));
    undone_.pop_back();
    splice(edit.at, edit.removed.size(), edit.inserted);
  }
}

}  // namespace warpwalk::editing
