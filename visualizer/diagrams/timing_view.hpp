// The Timing view: a kernel's timed runs as full-size bars, or a suite's charts.
#pragma once

#include "kernels/timing/results/result.hpp"
#include "visualizer/diagrams/estimates.hpp"

namespace warpwalk::diagrams {

// With no timing, or one with no runs, it gives any estimate and says how to get times.
Drawing draw_timing_view(const ViewInput& input, const results::Timing* timing,
                         const std::optional<EstimateChoice>& estimated);

}  // namespace warpwalk::diagrams
