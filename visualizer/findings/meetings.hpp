// Barriers and warp operations that not everyone comes to.
#pragma once

#include "visualizer/findings/scene.hpp"

namespace warpwalk {

// Adds `barrier-divergence`, `early-exit` and `warp-mask`.
void find_missed_meetings(const Scene& scene, Findings& findings);

}  // namespace warpwalk
