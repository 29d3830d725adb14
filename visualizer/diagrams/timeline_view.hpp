// The Timeline view: the host's calls in order, then the current launch's blocks.
#pragma once

#include "visualizer/diagrams/host_rows.hpp"
#include "visualizer/diagrams/run_outline.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk::diagrams {

Drawing draw_timeline(const ViewInput& input, const RunOutline& outline);

// timeline_host.cpp: the Timeline's picture of a whole program: its calls from the top down, between the
// host's line and a line for each stream. The height at which they need no pages.
float host_calls_height(const HostRows& host);

// Takes what it needs off the top of `room`.
void add_host_calls(Drawing& drawing, const ViewInput& input, Rect& room, const HostRows& host);

// timeline_blocks.cpp: the lower half of the Timeline view: the blocks of the current launch.
constexpr float least_blocks_height = 160;

// SMs from left to right, and time from the top down. For a trace that knows no SMs: which blocks there are,
// and which take the current step.
void add_blocks(Drawing& drawing, const ViewInput& input, Rect room, const RunOutline& outline);

}  // namespace warpwalk::diagrams
