// The reduction tree for a terminal, round by round.
#pragma once

#include <string>
#include <vector>

#include "visualizer/replay/tree.hpp"

namespace warpwalk::replay {

std::string tree_text(const Replay& replay, const Tree& tree);

// The first recorded block of each launch.
std::string tree_text(const Replay& replay);

// How many values are left to combine once a round is done.
struct Remainder {
  std::uint32_t step = 0;  // The round's last.
  std::size_t count = 0;
};

// For each round that leaves fewer than there were. Empty unless the whole tree narrows to one value.
std::vector<Remainder> find_remainders(const Tree& tree);

}  // namespace warpwalk::replay
