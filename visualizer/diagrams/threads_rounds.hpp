// The lower half of the Threads view: which element each thread takes in each round of its loop.
#pragma once

#include "visualizer/diagrams/view.hpp"
#include "visualizer/replay/lattice.hpp"
#include "visualizer/replay/work.hpp"

namespace warpwalk {

// The height that it asks for. It makes do with less by paging, and uses more to show the array too.
float rounds_height(const ViewInput& input, const Work& work);

void add_rounds(Drawing& drawing, const ViewInput& input, const Work& work, const Lattice& shape, Rect room);

}  // namespace warpwalk
