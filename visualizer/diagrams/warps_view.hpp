// The Warps view: the selected block's lanes from left to right, and its steps from the top down.
#pragma once

#include "visualizer/diagrams/view.hpp"
#include "visualizer/diagrams/warp_index.hpp"

namespace warpwalk::diagrams {

// `index` is that of the current step's launch.
Drawing draw_warps(const ViewInput& input, const WarpIndex& index);

}  // namespace warpwalk::diagrams
