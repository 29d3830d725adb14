// Sets one block's tree among the rest of the run.
#pragma once

#include <cstdint>

#include "visualizer/replay/tree.hpp"

namespace warpwalk {

// Where the tree ends in one global cell, written at `site`, adds what the other blocks leave beside it or
// add to it. Notes which later launch reads the result.
void add_other_blocks(const Replay& replay, std::uint32_t site, Tree& tree);

}  // namespace warpwalk
