// The Timing view of a suite: one of its charts, with buttons for the others.
#pragma once

#include "kernels/timing/result.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk {

// The timing must have a chart.
Drawing draw_suite(const Style& style, Size frame, const Timing& timing, const Selection& selection);

}  // namespace warpwalk
