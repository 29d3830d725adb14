// The Speed view: an estimated time, what limits it, and the pictures that explain it.
#pragma once

#include "visualizer/diagrams/views.hpp"

namespace warpwalk::diagrams {

Drawing draw_speed(const ViewInput& input, const ViewSources& sources, const EstimateChoice& choice);

// Where there is no estimate: why not, and the cards, of which another may do.
Drawing draw_no_estimate(const ViewInput& input, const ViewSources& sources);

}  // namespace warpwalk::diagrams
