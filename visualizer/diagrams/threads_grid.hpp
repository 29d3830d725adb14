// The upper half of the Threads view: blocks, warps and what each thread is doing.
#pragma once

#include "visualizer/diagrams/view.hpp"

namespace warpwalk {

// Draws every block with its threads if they fit, or else a row of blocks and the selected one's warps.
// Returns the height that it took.
float add_grid(Drawing& drawing, const ViewInput& input, Rect room);

}  // namespace warpwalk
