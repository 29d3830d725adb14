// The Memory view: every named array with its values at this step, marked by the threads that touched them.
#pragma once

#include <span>

#include "visualizer/diagrams/skipped_accesses.hpp"
#include "visualizer/diagrams/view.hpp"
#include "visualizer/replay/digest.hpp"

namespace warpwalk {

// `digest` and `skipped` are those of the step's launch.
Drawing draw_memory(const ViewInput& input, const Digest& digest, std::span<const SkippedAccess> skipped);

}  // namespace warpwalk
