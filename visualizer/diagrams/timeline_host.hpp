// The Timeline's picture of a whole program: its calls from the top down, between the host's line and a line
// for each stream.
#pragma once

#include "visualizer/diagrams/host_rows.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk {

// The height at which they need no pages.
float host_calls_height(const HostRows& host);

// Takes what it needs off the top of `room`.
void add_host_calls(Drawing& drawing, const ViewInput& input, Rect& room, const HostRows& host);

}  // namespace warpwalk
