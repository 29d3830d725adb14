// The Code view: a kernel's source beside the PTX and SASS of its optimised build.
#pragma once

#include "visualizer/diagrams/estimates.hpp"

namespace warpwalk::diagrams {

Drawing draw_code(const ViewInput& input, const EstimateChoice& choice);

}  // namespace warpwalk::diagrams
