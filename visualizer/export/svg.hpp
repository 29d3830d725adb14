// Drawings as SVG. Text stays text, and keeps its width in whatever font the viewer has.
#pragma once

#include <string>
#include <string_view>

#include "visualizer/diagrams/fonts.hpp"

namespace warpwalk::exports {

// "#1d5fd6", less its alpha.
std::string css_colour(diagrams::Colour colour);

// Empty if the shape paints nothing. It belongs in svg_opening's element.
std::string svg_element(const diagrams::Shape& shape, const diagrams::Fonts& fonts);

// The tag that opens a drawing of size `layout`, to be shown at `pixels`.
std::string svg_opening(diagrams::Size layout, diagrams::Size pixels);

std::string svg_file(const diagrams::Drawing& drawing, const diagrams::Fonts& fonts, diagrams::Size pixels,
                     std::string_view title);

}  // namespace warpwalk::exports
