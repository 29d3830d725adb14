// The Banks view: where one warp's access lands in shared or global memory, and what that costs.
#pragma once

#include "visualizer/diagrams/view.hpp"
#include "visualizer/diagrams/warp_index.hpp"

namespace warpwalk {

// `index` is that of the current step's launch.
Drawing draw_banks(const ViewInput& input, const WarpIndex& index);

}  // namespace warpwalk
