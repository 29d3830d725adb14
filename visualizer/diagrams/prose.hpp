// Sentences in which `names` between backticks are drawn as code. Text in the mono face is the user's own,
// such as source or output, so its backticks stay. So do those of a line that opens with a tab, which is all
// code.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "visualizer/diagrams/style.hpp"

namespace warpwalk::diagrams {

struct TextRun {
  std::string text;
  bool is_code = false;

  bool operator==(const TextRun&) const = default;
};

using TextRuns = std::vector<TextRun>;

// A backtick stays text unless it is one of a pair around whole words of one line, outside double quotes.
TextRuns split_code(std::string_view prose);
// For where there is only one font.
std::string plain_text(std::string_view prose);

// Breaks at newlines and spaces, and within a word that is wider than `room`.
std::vector<TextRuns> wrap_prose(const Fonts& fonts, std::string_view prose, Font font, float room);
float prose_width(const Fonts& fonts, const TextRuns& line, Font font);
float prose_width(const Fonts& fonts, std::string_view prose, Font font);

// One line within `room`, cut short if need be. Returns its width.
float add_label(Drawing& drawing, const Style& style, Rect room, std::string_view prose, Font font,
                Colour colour, Align align = Align::left);

float line_pitch(Font font);
float paragraph_height(const Style& style, std::string_view prose, Font font, float width);
// Wrapped text from the top of `room`, cut short at its bottom. Returns its height.
float add_paragraph(Drawing& drawing, const Style& style, Rect room, std::string_view prose, Font font,
                    Colour colour, Align align = Align::left);

}  // namespace warpwalk::diagrams
