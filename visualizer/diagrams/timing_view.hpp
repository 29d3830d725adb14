// The Timing view: a kernel's timed runs as full-size bars, or a suite's charts.
#pragma once

#include "kernels/timing/result.hpp"
#include "visualizer/diagrams/view.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk {

// With no timing, or one with no runs, it gives the report's costs and says how to get times.
Drawing draw_timing_view(const ViewInput& input, const Timing* timing, const Report& report);

}  // namespace warpwalk
