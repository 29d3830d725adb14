// Paints the shapes of a Drawing into a Dear ImGui draw list, at the display's scale.
#pragma once

#include <array>

#include "visualizer/diagrams/drawing.hpp"
#include "visualizer/diagrams/fonts.hpp"

struct ImDrawList;
struct ImFont;

namespace warpwalk::panels {

using Typefaces = std::array<ImFont*, 3>;  // By Face.

// Gives the fonts to the current ImGui context, which must not outlive them.
Typefaces load_typefaces(const diagrams::Fonts& fonts);

struct PaintTarget {
  ImDrawList* list = nullptr;
  const diagrams::Fonts* fonts = nullptr;
  Typefaces typefaces{};
  float scale = 1;
  diagrams::Point origin;  // Where the shape's (0, 0) goes, before scaling.
};

void paint_shape(const PaintTarget& target, const diagrams::Shape& shape);

// The size that ImGui is asked for. It rounds down, so scaled text is never wider than its layout allowed.
float imgui_font_size(const diagrams::Fonts& fonts, diagrams::Font font, float scale);

std::uint32_t imgui_colour(diagrams::Colour colour);

}  // namespace warpwalk::panels
