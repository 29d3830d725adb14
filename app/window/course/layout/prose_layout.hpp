// Sets a lesson's prose and tables. Each is as tall as it needs, and has a hit for each glossary term.
#pragma once

#include "lessons/engine/lesson/prose.hpp"
#include "visualizer/diagrams/style.hpp"

namespace warpwalk::layout {

// Its width is that of its longest line, at most `width`.
diagrams::Drawing draw_prose(const diagrams::Style& style, const lesson::Prose& prose, float width,
                             diagrams::Font font);

// The first row has the headings. It takes the largest type that fits `frame`, down to a readable size.
diagrams::Drawing draw_prose_table(const diagrams::Style& style,
                                   const std::vector<std::vector<lesson::Prose>>& rows, diagrams::Size frame);

}  // namespace warpwalk::layout
