#include "app/window/course/layout/prose_layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::layout {
namespace {

constexpr float code_margin = 2.5F;
constexpr float table_margin = 12;

// A word, or as much of one as lies in one span.
struct WordPiece {
  std::string text;
  const lesson::ProseSpan* span = nullptr;
  diagrams::Font font;
  float width = 0;
  bool after_space = false;
  bool may_break = false;  // Before it.
  // It goes on from other code, as a figure does in x[3], so they share their margins.
  bool joins_code = false;
};

diagrams::Font font_for(const lesson::ProseSpan& span, diagrams::Font font) {
  if (span.code) return {diagrams::Face::mono, font.size - 1};
  return span.bold ? diagrams::Font{diagrams::Face::bold, font.size} : font;
}

std::vector<WordPiece> word_pieces(const diagrams::Style& style, const lesson::Paragraph& paragraph,
                                   diagrams::Font base, float width) {
  std::vector<WordPiece> pieces;
  bool spaced = false;
  for (const lesson::ProseSpan& span : paragraph.spans) {
    const diagrams::Font font = font_for(span, base);
    const float margins = span.code ? 2 * code_margin : 0;
    // Short code reads best on one line.
    const bool whole = span.code && style.fonts.width(span.text, font) + margins < width * 0.8F;
    for (std::size_t at = 0; at < span.text.size();) {
      const std::size_t end =
          std::min(whole ? std::string::npos : span.text.find_first_of(" \n", at), span.text.size());
      if (end == at) {
        spaced = true;
        ++at;
        continue;
      }
      const std::string word = span.text.substr(at, end - at);
      bool breaks = spaced;
      for (const std::string& part :
           whole ? std::vector{word} : style.fonts.wrap(word, font, width - margins)) {
        pieces.push_back({part, &span, font, style.fonts.width(part, font) + margins,
                          std::exchange(spaced, false), std::exchange(breaks, true)});
      }
      at = end;
    }
  }
  for (std::size_t k = 1; k < pieces.size(); ++k) {
    WordPiece& piece = pieces[k];
    piece.joins_code = piece.span->code && pieces[k - 1].span->code && !piece.may_break;
  }
  return pieces;
}

class ProseSetter {
 public:
  ProseSetter(diagrams::Drawing& drawing, const diagrams::Style& style, diagrams::Font font)
      : drawing_(drawing), style_(style), font_(font) {}

  // From the top of `room`. Returns the size taken.
  diagrams::Size set(const lesson::Prose& prose, diagrams::Rect room) {
    pen_.y = room.y;
    right_ = room.x;
    for (std::size_t k = 0; k < prose.size(); ++k) {
      if (k > 0) pen_.y += std::round(font_.size * (prose[k].bullet ? 0.25F : 0.6F));
      set_paragraph(prose[k], room);
    }
    return {right_ - room.x, pen_.y - room.y};
  }

 private:
  void set_paragraph(const lesson::Paragraph& paragraph, diagrams::Rect room) {
    if (paragraph.bullet) {
      const diagrams::Rect indent = room.cut_left(font_.size);
      drawing_.add(
          diagrams::Circle{{indent.x + 4, pen_.y + (line_pitch(font_) / 2) + 1}, 2.5F, style_.theme.accent});
    }
    const std::vector<WordPiece> pieces = word_pieces(style_, paragraph, font_, room.width);
    // Wider than the font's own, since each word is rounded to whole pixels by itself.
    const float space = font_.size * 0.29F;
    pen_.x = left_ = room.x;
    for (std::size_t k = 0; k < pieces.size(); ++k) {
      float needed = pieces[k].width;
      for (std::size_t next = k + 1; pieces[k].may_break && next < pieces.size() && !pieces[next].may_break;
           ++next)
        needed += pieces[next].width;
      if (pen_.x > room.x && pieces[k].after_space) pen_.x += space;
      if (pen_.x > room.x && pen_.x + needed > room.right() + 0.01F)
        pen_ = {room.x, pen_.y + line_pitch(font_)};
      set_piece(pieces[k], k > 0 && pieces[k - 1].span == pieces[k].span && pen_.x > room.x);
    }
    pen_.y += line_pitch(font_);
  }

  void set_piece(const WordPiece& piece, bool continues) {
    const diagrams::Theme& theme = style_.theme;
    const lesson::ProseSpan& span = *piece.span;
    const bool joins = piece.joins_code && pen_.x > left_;
    const diagrams::Rect rect{pen_.x - (joins ? 2 * code_margin : 0), pen_.y, piece.width, line_pitch(font_)};
    if (joins) {
      diagrams::Rect& ground = std::get<diagrams::Box>(drawing_.shapes.at(code_ground_)).rect;
      ground.width = rect.right() - ground.x;
    } else if (span.code) {
      code_ground_ = drawing_.shapes.size();
      drawing_.add(diagrams::Box{rect.inset(0, 2), mix(theme.panel, theme.muted, 0.12F), {}, 4});
    }
    drawing_.add(diagrams::Text{{rect.x + (span.code ? code_margin : 0), rect.centre().y},
                                piece.text,
                                piece.font,
                                span.figure ? theme.accent : theme.text});
    if (!span.meaning.empty()) {
      if (!continues) drawing_.hits.push_back({rect, span.meaning});
      diagrams::Rect& term = drawing_.hits.back().rect;
      const float y = std::round(rect.centre().y + (font_.size * 0.62F));
      drawing_.add(diagrams::Line{{continues ? term.right() : rect.x, y},
                                  {rect.right(), y},
                                  {theme.muted, 1.25F, diagrams::Dash::dotted}});
      term.width = rect.right() - term.x;
    }
    pen_.x = rect.right();
    right_ = std::max(right_, pen_.x);
  }

  diagrams::Drawing& drawing_;
  const diagrams::Style& style_;
  diagrams::Font font_;
  diagrams::Point pen_;
  float left_ = 0;
  float right_ = 0;
  std::size_t code_ground_ = 0;  // The latest code's box, among the shapes.
};

using TableRows = std::vector<std::vector<lesson::Prose>>;

diagrams::Font row_font(std::size_t row, float size) {
  return {row == 0 ? diagrams::Face::bold : diagrams::Face::regular, size};
}

// Narrow columns get what they need, and the wide ones share the rest.
std::vector<float> table_widths(const diagrams::Style& style, const TableRows& rows, float width,
                                float size) {
  std::vector<float> widths;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    widths.resize(std::max(widths.size(), rows[row].size()));
    for (std::size_t k = 0; k < rows[row].size(); ++k) {
      const float natural = draw_prose(style, rows[row][k], 1e5F, row_font(row, size)).size.width;
      widths[k] = std::max(widths[k], natural + (2 * table_margin) + 1);
    }
  }
  std::vector<float*> by_need;
  by_need.reserve(widths.size());
  for (float& each : widths) by_need.push_back(&each);
  std::ranges::sort(by_need, {}, [](const float* each) { return *each; });
  for (std::size_t k = 0; k < by_need.size(); ++k) {
    *by_need[k] = std::min(*by_need[k], width / static_cast<float>(by_need.size() - k));
    width -= *by_need[k];
  }
  for (float& each : widths) each += width / static_cast<float>(widths.size());
  return widths;
}

diagrams::Drawing table_in_type(const diagrams::Style& style, const TableRows& rows, float width,
                                float size) {
  const std::vector<float> widths = table_widths(style, rows, width, size);
  const float padding = std::round(size * 0.5F);
  diagrams::Drawing drawing{{width, 0}};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto ground = static_cast<std::ptrdiff_t>(drawing.shapes.size());
    diagrams::Rect line{0, drawing.size.height, width, 0};
    diagrams::Rect room = line;
    for (std::size_t k = 0; k < rows[row].size(); ++k) {
      const diagrams::Rect cell = room.cut_left(widths[k]).inset(table_margin, padding);
      const diagrams::Size taken = ProseSetter(drawing, style, row_font(row, size)).set(rows[row][k], cell);
      line.height = std::max(line.height, taken.height + (2 * padding));
    }
    if (row == 0) {
      drawing.shapes.insert(drawing.shapes.begin() + ground,
                            diagrams::Box{line, style.theme.wash(style.theme.accent), {}, 6});
    } else if (row + 1 < rows.size()) {
      drawing.add(diagrams::Line{{0, line.bottom()}, {width, line.bottom()}, {style.theme.border}});
    }
    drawing.size.height = line.bottom();
  }
  return drawing;
}

// Whether no column is so narrow that a word has to be cut.
bool words_fit(const diagrams::Style& style, const TableRows& rows, float width, float size) {
  const std::vector<float> widths = table_widths(style, rows, width, size);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t k = 0; k < rows[row].size(); ++k) {
      for (const lesson::Paragraph& paragraph : rows[row][k]) {
        for (const WordPiece& piece : word_pieces(style, paragraph, row_font(row, size), widths[k] * 1.2F))
          if (piece.width > widths[k] - (2 * table_margin)) return false;
      }
    }
  }
  return true;
}

}  // namespace

diagrams::Drawing draw_prose(const diagrams::Style& style, const lesson::Prose& prose, float width,
                             diagrams::Font font) {
  diagrams::Drawing drawing;
  drawing.size = ProseSetter(drawing, style, font).set(prose, {0, 0, width, 0});
  return drawing;
}

diagrams::Drawing draw_prose_table(const diagrams::Style& style, const TableRows& rows,
                                   diagrams::Size frame) {
  for (const float size : {21.0F, 19.0F, 17.0F, 15.0F}) {
    if (!words_fit(style, rows, frame.width, size)) continue;
    diagrams::Drawing drawing = table_in_type(style, rows, frame.width, size);
    if (drawing.size.height <= frame.height) return drawing;
  }
  return table_in_type(style, rows, frame.width, 14);
}

}  // namespace warpwalk::layout
