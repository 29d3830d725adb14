// The data that enters a tree and never reaches its result.
#pragma once

#include "visualizer/replay/tree.hpp"

namespace warpwalk {

// Marks the dead ends, and adds a note that says which values are lost. The tree must be whole.
void note_losses(const Replay& replay, Tree& tree);

}  // namespace warpwalk
