// Measured times as bars, each with its size, under the device and date that they come from.
#pragma once

#include "kernels/timing/results/result.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk::diagrams {

// The height at which every run has its bar.
float timing_height(const results::Timing& timing);

Drawing draw_timing(const Style& style, Size frame, const results::Timing& timing,
                    const Selection& selection);

// Three figures in a fitting unit: "41.2 µs", "1.50 s".
std::string duration_text(double milliseconds);

}  // namespace warpwalk::diagrams
