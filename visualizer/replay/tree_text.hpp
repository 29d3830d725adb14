// The reduction tree for a terminal, round by round.
#pragma once

#include <string>

#include "visualizer/replay/tree.hpp"

namespace warpwalk {

std::string tree_text(const Replay& replay, const Tree& tree);

// The first recorded block of each launch.
std::string tree_text(const Replay& replay);

}  // namespace warpwalk
