// Drawings as SVG. Text stays text, and keeps its width in whatever font the viewer has.
#pragma once

#include <string>
#include <string_view>

#include "visualizer/diagrams/fonts.hpp"

namespace warpwalk::diagrams {

// "#1d5fd6", less its alpha.
std::string css_colour(Colour colour);

// Empty if the shape paints nothing. It belongs in svg_opening's element.
std::string svg_element(const Shape& shape, const Fonts& fonts);

// The tag that opens a drawing of size `layout`, to be shown at `pixels`.
std::string svg_opening(Size layout, Size pixels);

std::string svg_file(const Drawing& drawing, const Fonts& fonts, Size pixels, std::string_view title);

}  // namespace warpwalk::diagrams
