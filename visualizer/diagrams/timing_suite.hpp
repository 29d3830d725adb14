// The Timing view of a suite: one of its charts, with buttons for the others.
#pragma once

#include "kernels/timing/results/result.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk::diagrams {

// The timing must have a chart.
Drawing draw_suite(const Style& style, Size frame, const results::Timing& timing, const Selection& selection);

}  // namespace warpwalk::diagrams
