// Puts into words what the guards caught while the kernel ran. They watch every block, recorded or not.
#pragma once

#include "visualizer/findings/scene.hpp"

namespace warpwalk {

void explain_faults(const Scene& scene, Findings& findings);

}  // namespace warpwalk
