// The step in words and real values, under the diagram.
#pragma once

#include "visualizer/diagrams/view.hpp"

namespace warpwalk {

// The same at every step, so that the diagram above it keeps still.
constexpr float caption_height = 104;

Drawing draw_caption(const ViewInput& input);

}  // namespace warpwalk
