// The lower half of the Timeline view: the blocks of the current launch.
#pragma once

#include "visualizer/diagrams/run_outline.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk {

constexpr float least_blocks_height = 160;

// SMs from left to right, and time from the top down.
void add_placed_blocks(Drawing& drawing, const ViewInput& input, Rect room, const Placement& placement);

// For a trace that knows no SMs: which blocks there are, and which take the current step.
void add_unplaced_blocks(Drawing& drawing, const ViewInput& input, Rect room);

}  // namespace warpwalk
