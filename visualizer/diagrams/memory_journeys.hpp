// The values that move between the Memory view's cells in a step.
#pragma once

#include "visualizer/diagrams/view.hpp"

namespace warpwalk {

// From each cell that a thread reads on the line to the cell that it then writes, where the drawing has both.
void add_memory_journeys(Drawing& drawing, const ViewInput& input);

}  // namespace warpwalk
