// The Timeline view: the host's calls in order, then the current launch's blocks.
#pragma once

#include "visualizer/diagrams/run_outline.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk {

Drawing draw_timeline(const ViewInput& input, const RunOutline& outline);

}  // namespace warpwalk
