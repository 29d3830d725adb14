#include "app/window/editor/editor_view.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/base/utf8.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::editor {
namespace {

constexpr diagrams::Font code_font{diagrams::Face::mono, 15};
constexpr diagrams::Font note_font{diagrams::Face::regular, 14};
constexpr float track_width = 10;
constexpr float note_margin = 8;

std::size_t how_many_fit(float room, float each) {
  return static_cast<std::size_t>(std::max(room / each, 1.0F));
}

diagrams::Colour ink_of(const diagrams::Theme& theme, const editing::LineNote& note) {
  return note.is_error ? theme.error : theme.warning;
}

}  // namespace

void EditorView::Range::start_at(std::ptrdiff_t wanted) {
  first =
      std::min(static_cast<std::size_t>(std::max<std::ptrdiff_t>(wanted, 0)), total - std::min(shown, total));
}

void EditorView::Range::include(std::size_t index) {
  first = std::clamp(first, index + 1 - std::min(shown, index + 1), index);
}

void EditorView::update(const diagrams::Style& style, diagrams::Size frame, const editing::TextBuffer& buffer,
                        const std::vector<editing::LineNote>& notes) {
  if (!rows_.empty() && frame == frame_ && buffer.text() == text_ && notes == notes_) return;
  frame_ = frame;
  text_ = buffer.text();
  notes_ = notes;
  const bool is_source = look_ == Look::source;
  classes_ =
      is_source ? diagrams::classify_source(text_) : std::vector(text_.size(), diagrams::TokenClass::plain);
  advance_ = style.fonts.width("0", code_font);
  row_height_ = is_source ? 22 : frame.height;
  const std::string widest_number = std::to_string(std::max<std::size_t>(buffer.line_count(), 10));
  gutter_ = is_source ? std::round(style.fonts.width(widest_number, diagrams::font::index)) + 28 : 8;
  const float width = frame.width - gutter_ - track_width;

  rows_.clear();
  across_.total = 1;
  for (std::size_t line = 0; line < buffer.line_count(); ++line) {
    rows_.push_back({line});
    across_.total = std::max(across_.total, buffer.column_of(buffer.line_end(line)) + 1);
    for (std::size_t note = 0; note < notes.size(); ++note) {
      if (notes[note].line != line) continue;
      const std::string words = (notes[note].is_error ? "Error: " : "Warning: ") + notes[note].message;
      for (const diagrams::TextRuns& runs :
           wrap_prose(style.fonts, words, note_font, width - (2 * note_margin))) {
        rows_.push_back({line, note});
        for (const auto& [text, is_code] : runs) rows_.back().words += is_code ? '`' + text + '`' : text;
      }
    }
  }
  down_.total = rows_.size();
  down_.shown = how_many_fit(frame.height - track_width, row_height_);
  across_.shown = how_many_fit(width, advance_);
  scroll(TextAxis::down, 0);
  scroll(TextAxis::across, 0);
}

std::size_t EditorView::row_of(std::size_t line) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(rows_, line, {}, &Row::line) - rows_.begin());
}

float EditorView::x_of(std::size_t column) const {
  const std::size_t in_sight = std::clamp(column, across_.first, across_.first + across_.shown);
  return gutter_ + (advance_ * static_cast<float>(in_sight - across_.first));
}

void EditorView::reveal_cursor(const editing::TextBuffer& buffer) {
  const std::size_t line = buffer.line_of(buffer.cursor());
  down_.include(row_of(line + 1) - 1);  // Its notes too, if there is room.
  down_.include(row_of(line));
  const std::size_t column = buffer.column_of(buffer.cursor());
  across_.include(column - std::min<std::size_t>(column, 4));
  across_.include(column);
}

void EditorView::scroll(TextAxis axis, std::ptrdiff_t amount) {
  Range& range = axis == TextAxis::down ? down_ : across_;
  range.start_at(static_cast<std::ptrdiff_t>(range.first) + amount);
}

std::optional<diagrams::Rect> EditorView::scroll_track(TextAxis axis) const {
  const Range& range = axis == TextAxis::down ? down_ : across_;
  if (look_ == Look::field || range.total <= range.shown) return std::nullopt;
  if (axis == TextAxis::down)
    return diagrams::Rect{frame_.width - track_width, 0, track_width, frame_.height - track_width};
  return diagrams::Rect{gutter_, frame_.height - track_width, frame_.width - gutter_ - track_width,
                        track_width};
}

void EditorView::drag_thumb(TextAxis axis, diagrams::Point to) {
  const std::optional<diagrams::Rect> track = scroll_track(axis);
  if (!track) return;
  Range& range = axis == TextAxis::down ? down_ : across_;
  const float along = axis == TextAxis::down ? to.y / track->height : (to.x - track->x) / track->width;
  range.start_at(
      std::lround((along * static_cast<float>(range.total)) - (static_cast<float>(range.shown) / 2)));
}

std::size_t EditorView::position_at(const editing::TextBuffer& buffer, diagrams::Point point) const {
  const float row = static_cast<float>(down_.first) + std::floor(point.y / row_height_);
  const float column = static_cast<float>(across_.first) + std::round((point.x - gutter_) / advance_);
  if (look_ == Look::source && row >= static_cast<float>(rows_.size())) return buffer.text().size();
  const Row& hit = rows_[std::min(static_cast<std::size_t>(std::max(row, 0.0F)), rows_.size() - 1)];
  return buffer.position_at(hit.line, static_cast<std::size_t>(std::max(column, 0.0F)));
}

void EditorView::add_note(diagrams::Drawing& drawing, const diagrams::Style& style, diagrams::Rect rect,
                          const Row& row) const {
  const diagrams::Colour ink = ink_of(style.theme, notes_[row.note.value()]);
  rect.cut_left(gutter_);
  drawing.add(diagrams::Box{rect, style.theme.wash(ink)});
  drawing.add(diagrams::Box{{rect.x, rect.y, 2, rect.height}, ink});
  add_label(drawing, style, rect.inset(note_margin, 0), row.words, note_font, ink);
}

void EditorView::add_gutter(diagrams::Drawing& drawing, const diagrams::Style& style, diagrams::Rect rect,
                            std::size_t line, bool current) const {
  diagrams::Colour ink = current ? style.theme.text : style.theme.faint;
  if (current) drawing.add(diagrams::Box{rect, style.theme.inset});
  if (const auto note = std::ranges::find(notes_, line, &editing::LineNote::line); note != notes_.end()) {
    ink = ink_of(style.theme, *note);
    drawing.add(diagrams::Circle{{9, rect.centre().y}, 4, ink});
  }
  add_label(drawing, style, rect.cut_left(gutter_ - 10), std::to_string(line + 1), diagrams::font::index, ink,
            diagrams::Align::right);
}

void EditorView::add_selection(diagrams::Drawing& drawing, const diagrams::Theme& theme,
                               const editing::TextBuffer& buffer, diagrams::Rect rect,
                               std::size_t line) const {
  const std::size_t from = std::max(buffer.selection_start(), buffer.line_start(line));
  const std::size_t to = std::min(buffer.selection_end(), buffer.line_end(line));
  if (from > to) return;
  const float left = x_of(buffer.column_of(from));
  const float right = x_of(buffer.column_of(to) + (buffer.selection_end() > to ? 1 : 0));
  if (right > left)
    drawing.add(diagrams::Box{{left, rect.y, right - left, rect.height}, theme.tint(theme.accent)});
}

// A text for each word keeps the columns true at any display scale.
void EditorView::add_code(diagrams::Drawing& drawing, const diagrams::Theme& theme,
                          const editing::TextBuffer& buffer, float y, std::size_t line) const {
  constexpr std::size_t longest_word = 12;
  bool joined = false;
  std::size_t column = 0;
  for (std::size_t at = buffer.line_start(line); at < buffer.line_end(line);
       at = utf8::character_end(text_, at)) {
    if (column >= across_.first + across_.shown) return;
    const auto byte = static_cast<unsigned char>(text_[at]);
    const bool shown = column >= across_.first && byte != ' ' && byte != '\t';
    if (shown) {
      if (!joined || classes_[at] != classes_[at - 1] || column % longest_word == 0)
        drawing.add(diagrams::Text{{x_of(column), y}, "", code_font, colour_of(theme, classes_[at])});
      std::get<diagrams::Text>(drawing.shapes.back()).text +=
          byte < ' ' ? "\ufffd" : utf8::character_at(text_, at);
    }
    joined = shown && byte < 0x80;
    column = editing::column_after(text_[at], column);
  }
}

void EditorView::add_thumb(diagrams::Drawing& drawing, const diagrams::Theme& theme, TextAxis axis) const {
  const std::optional<diagrams::Rect> track = scroll_track(axis);
  if (!track) return;
  const Range& range = axis == TextAxis::down ? down_ : across_;
  diagrams::Rect thumb = track->inset(2, 2);
  float& start = axis == TextAxis::down ? thumb.y : thumb.x;
  float& length = axis == TextAxis::down ? thumb.height : thumb.width;
  const float whole = length;
  length = std::min(
      std::max(whole * static_cast<float>(range.shown) / static_cast<float>(range.total), 24.0F), whole);
  start += (whole - length) * static_cast<float>(range.first) / static_cast<float>(range.total - range.shown);
  drawing.add(diagrams::Box{thumb, theme.bar, {}, 3});
}

diagrams::Drawing EditorView::draw(const diagrams::Style& style, const editing::TextBuffer& buffer,
                                   bool focused) const {
  diagrams::Drawing drawing{frame_};
  const bool is_source = look_ == Look::source;
  const std::size_t cursor_line = buffer.line_of(buffer.cursor());
  const std::size_t cursor_column = buffer.column_of(buffer.cursor());
  diagrams::Rect room{0, 0, frame_.width - track_width, frame_.height};
  for (std::size_t k = down_.first; k < std::min(down_.first + down_.shown, rows_.size()); ++k) {
    const Row& row = rows_[k];
    const diagrams::Rect rect = room.cut_top(row_height_).inset(0, is_source ? 0 : 5);
    if (row.note) {
      add_note(drawing, style, rect, row);
      continue;
    }
    if (is_source) add_gutter(drawing, style, rect, row.line, row.line == cursor_line);
    if (focused) add_selection(drawing, style.theme, buffer, rect, row.line);
    add_code(drawing, style.theme, buffer, rect.centre().y, row.line);
    // It does not blink, so that an idle window draws nothing.
    if (focused && row.line == cursor_line && cursor_column - across_.first <= across_.shown) {
      const float x = x_of(cursor_column);
      drawing.add(diagrams::Line{{x, rect.y + 1}, {x, rect.bottom() - 1}, {style.theme.accent, 2}});
    }
  }
  add_thumb(drawing, style.theme, TextAxis::down);
  add_thumb(drawing, style.theme, TextAxis::across);
  return drawing;
}

}  // namespace warpwalk::editor
