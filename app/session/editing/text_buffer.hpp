// Text being edited, with its cursor, selection and history. Positions are byte offsets into text(), and
// always lie between characters.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::editing {

constexpr std::size_t tab_columns = 4;

// The column after a character that starts with `first`.
constexpr std::size_t column_after(char first, std::size_t column) {
  return first == '\t' ? column + tab_columns - (column % tab_columns) : column + 1;
}

enum class CursorMove : std::uint8_t {
  left,
  right,
  word_left,
  word_right,
  line_start,
  line_end,
  top,
  bottom
};

class TextBuffer {
 public:
  TextBuffer() = default;
  explicit TextBuffer(std::string_view file);  // UTF-8.

  // With \n line ends and no byte-order mark.
  [[nodiscard]] const std::string& text() const { return text_; }

  // With the mark that the file had, and the line end that most of its lines had.
  [[nodiscard]] std::string file_contents() const;

  // Takes another file's contents as one edit that can be undone.
  void load(std::string_view file);

  // Lines and columns count from 0. A tab takes several columns.
  [[nodiscard]] std::size_t line_count() const { return line_starts_.size(); }
  [[nodiscard]] std::size_t line_start(std::size_t line) const { return line_starts_.at(line); }
  [[nodiscard]] std::size_t line_end(std::size_t line) const;
  [[nodiscard]] std::size_t line_of(std::size_t position) const;
  [[nodiscard]] std::size_t column_of(std::size_t position) const;
  [[nodiscard]] std::size_t position_at(std::size_t line, std::size_t column) const;

  [[nodiscard]] std::size_t cursor() const { return cursor_; }
  [[nodiscard]] std::size_t selection_start() const { return std::min(anchor_, cursor_); }
  [[nodiscard]] std::size_t selection_end() const { return std::max(anchor_, cursor_); }
  [[nodiscard]] std::string selected_text() const;

  // `extend` leaves the other end of the selection where it is.
  void move_to(std::size_t position, bool extend = false);
  void move(CursorMove where, bool extend = false);
  void move_lines(std::ptrdiff_t count, bool extend = false);
  void select_all();
  void select_word(std::size_t position);
  void select_line(std::size_t line);

  // Each replaces the selection. What is typed is undone a word at a time.
  void type(std::string_view characters);
  void paste(std::string_view text);
  void break_line();

  // The selection if there is one, or else as far as the cursor would move.
  void erase(CursorMove where);

  // Tab and Shift+Tab, in the file's own tabs or number of spaces.
  void indent();
  void outdent();

  void undo();
  void redo();

 private:
  enum class EditKind : std::uint8_t { single, typing, erasing };

  struct Edit {
    std::size_t at = 0;
    std::string removed;
    std::string inserted;
    std::size_t anchor = 0;  // Before it.
    std::size_t cursor = 0;
    bool continues = false;  // Undone together with the one before.
  };

  [[nodiscard]] std::size_t destination(CursorMove where) const;
  [[nodiscard]] std::size_t indent_end(std::size_t line) const;
  [[nodiscard]] std::string indent_unit() const;
  [[nodiscard]] std::size_t outdent_length(std::size_t line) const;
  void shift_lines(bool inwards);
  void replace(std::size_t from, std::size_t to, std::string_view text, EditKind kind);
  void splice(std::size_t at, std::size_t length, std::string_view text);

  std::string text_;
  std::vector<std::size_t> line_starts_{0};
  bool has_mark_ = false;
  bool has_crlf_ = false;
  std::size_t anchor_ = 0;
  std::size_t cursor_ = 0;
  std::optional<std::size_t> wanted_column_;  // Kept while moving through shorter lines.
  std::vector<Edit> done_;
  std::vector<Edit> undone_;
  EditKind open_group_ = EditKind::single;
};

}  // namespace warpwalk::editing
