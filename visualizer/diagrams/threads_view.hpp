// The Threads view: the grid, its blocks, warps and threads, and which element each takes in each round.
#pragma once

#include <optional>

#include "visualizer/diagrams/view.hpp"
#include "visualizer/replay/digest.hpp"
#include "visualizer/replay/work.hpp"

namespace warpwalk {

// `work` is that of the step's launch.
Drawing draw_threads(const ViewInput& input, const Digest& digest, const std::optional<Work>& work);

}  // namespace warpwalk
