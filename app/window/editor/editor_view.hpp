// Lays out edited text in a frame, and keeps where it is scrolled to. It scrolls by whole rows and columns,
// so nothing is ever cut in half.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/session/editing/line_notes.hpp"
#include "app/session/editing/text_buffer.hpp"
#include "visualizer/diagrams/source_tokens.hpp"
#include "visualizer/diagrams/style.hpp"

namespace warpwalk::editor {

enum class TextAxis : std::uint8_t { down, across };

class EditorView {
 public:
  // A field is one line of plain text, with no line numbers or scroll bars.
  enum class Look : std::uint8_t { source, field };

  explicit EditorView(Look look = Look::source) : look_(look) {}

  // Comes before the rest, and again after any edit. It is quick if nothing has changed.
  void update(const diagrams::Style& style, diagrams::Size frame, const editing::TextBuffer& buffer,
              const std::vector<editing::LineNote>& notes = {});

  void reveal_cursor(const editing::TextBuffer& buffer);
  void scroll(TextAxis axis, std::ptrdiff_t amount);

  // None if all of that axis is in sight.
  [[nodiscard]] std::optional<diagrams::Rect> scroll_track(TextAxis axis) const;
  void drag_thumb(TextAxis axis, diagrams::Point to);

  // Points are from the frame's corner, and may lie outside it.
  [[nodiscard]] std::size_t position_at(const editing::TextBuffer& buffer, diagrams::Point point) const;
  [[nodiscard]] std::size_t rows_in_sight() const { return down_.shown; }

  [[nodiscard]] diagrams::Drawing draw(const diagrams::Style& style, const editing::TextBuffer& buffer,
                                       bool focused) const;

 private:
  // A line of the text, or of a note beneath it.
  struct Row {
    std::size_t line = 0;
    std::optional<std::size_t> note;
    std::string words;
  };

  struct Range {
    std::size_t first = 0;
    std::size_t shown = 1;
    std::size_t total = 1;

    void start_at(std::ptrdiff_t wanted);
    void include(std::size_t index);
  };

  [[nodiscard]] std::size_t row_of(std::size_t line) const;
  [[nodiscard]] float x_of(std::size_t column) const;
  void add_note(diagrams::Drawing& drawing, const diagrams::Style& style, diagrams::Rect rect,
                const Row& row) const;
  void add_gutter(diagrams::Drawing& drawing, const diagrams::Style& style, diagrams::Rect rect,
                  std::size_t line, bool current) const;
  void add_selection(diagrams::Drawing& drawing, const diagrams::Theme& theme,
                     const editing::TextBuffer& buffer, diagrams::Rect rect, std::size_t line) const;
  void add_code(diagrams::Drawing& drawing, const diagrams::Theme& theme, const editing::TextBuffer& buffer,
                float y, std::size_t line) const;
  void add_thumb(diagrams::Drawing& drawing, const diagrams::Theme& theme, TextAxis axis) const;

  Look look_;
  diagrams::Size frame_;
  std::string text_;
  std::vector<editing::LineNote> notes_;
  std::vector<diagrams::TokenClass> classes_;
  std::vector<Row> rows_;
  float gutter_ = 0;
  float advance_ = 1;
  float row_height_ = 1;
  Range down_;
  Range across_;
};

}  // namespace warpwalk::editor
