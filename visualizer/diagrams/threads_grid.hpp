// The upper half of the Threads view: blocks, warps and what each thread is doing.
#pragma once

#include "visualizer/diagrams/view.hpp"
#include "visualizer/replay/digest.hpp"

namespace warpwalk {

// Draws every block with its threads if they fit, or else the blocks and the selected one's threads.
// Returns the height that it took.
float add_grid(Drawing& drawing, const ViewInput& input, const Digest& digest, Rect room);

}  // namespace warpwalk
