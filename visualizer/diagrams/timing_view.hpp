// The Timing view: each timed run as a full-size bar, with its size and spread.
#pragma once

#include "kernels/timing/result.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk {

// With no timing, or one with no runs, it says how to get one.
Drawing draw_timing_view(const ViewInput& input, const Timing* timing);

}  // namespace warpwalk
