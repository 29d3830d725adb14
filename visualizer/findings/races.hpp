// Groups a launch's races by cause, and puts each into words.
#pragma once

#include <cstdint>

#include "visualizer/findings/scene.hpp"

namespace warpwalk {

// Adds `race`, `same-value-race` and `missing-fence`. False if it could not look everywhere.
bool find_races(const Scene& scene, std::uint64_t budget, Findings& findings);

}  // namespace warpwalk
