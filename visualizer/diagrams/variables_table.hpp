// The variables in scope, with a column for each thread of the selected block.
#pragma once

#include "visualizer/diagrams/view.hpp"

namespace warpwalk::diagrams {

// The height at which no step of the launch has to page its variables.
float variables_height(const replay::Replay& replay, std::uint32_t launch);

Drawing draw_variables(const ViewInput& input);

}  // namespace warpwalk::diagrams
