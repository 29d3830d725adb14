// Reads of memory that nothing wrote.
#pragma once

#include <cstdint>

#include "visualizer/findings/scene.hpp"

namespace warpwalk {

// Call it after find_races: a read that only comes too early is a race. False if it ran out of budget.
bool find_unwritten_reads(const Scene& scene, std::uint64_t budget, Findings& findings);

}  // namespace warpwalk
