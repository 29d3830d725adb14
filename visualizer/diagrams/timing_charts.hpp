// The three pictures of a suite's runs. Each stays inside `room`.
#pragma once

#include <span>

#include "kernels/timing/results/result.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk::diagrams {

using results::TimedRun;
using results::Timing;

struct ChartInput {
  const Style& style;
  const Selection& selection;
  const Timing& timing;
  const results::Chart& chart;
};

// A row for each run, in pages if need be.
void add_chart_bars(Drawing& drawing, const ChartInput& input, Rect room, std::span<const TimedRun> runs);

// Bandwidth over the chart's axis, with a line for each label.
void add_chart_sweep(Drawing& drawing, const ChartInput& input, Rect room, std::span<const TimedRun> runs);

// The spans of each run, on one scale of time.
void add_chart_timelines(Drawing& drawing, const ChartInput& input, Rect room,
                         std::span<const TimedRun> runs);

// The largest bandwidth that the chart must hold, the card's own included.
double highest_bandwidth(const Timing& timing, std::span<const TimedRun> runs);

// 1, 2 or 5 times a power of ten, of which at most `most` make up `range`.
double round_step(double range, int most);

std::string run_tooltip(const Timing& timing, const TimedRun& run);

}  // namespace warpwalk::diagrams
