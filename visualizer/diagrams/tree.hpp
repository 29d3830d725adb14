// The Tree view: one block's data flow, a row for each round.
#pragma once

#include "visualizer/diagrams/view.hpp"
#include "visualizer/replay/tree.hpp"

namespace warpwalk::diagrams {

// Draws the tree of the current step's launch.
Drawing draw_tree(const ViewInput& input, const replay::Forest& forest);

}  // namespace warpwalk::diagrams
