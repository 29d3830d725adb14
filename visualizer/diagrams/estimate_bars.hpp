// Estimated times as bars, where there are no measured ones.
#pragma once

#include "visualizer/diagrams/estimates.hpp"

namespace warpwalk::diagrams {

// Pale and dashed, so that it cannot be taken for a measurement.
void add_estimate_bar(Drawing& drawing, const Theme& theme, Rect track, double share);

// "estimated for an H100, median error 18%".
std::string estimate_origin_text(const results::CardSummary& card);

constexpr float least_estimated_run_height = 34;

// As many of its runs as fit, with a pager for the rest.
void add_estimated_runs(Drawing& drawing, const ViewInput& input, Rect room, const EstimateChoice& choice);

}  // namespace warpwalk::diagrams
