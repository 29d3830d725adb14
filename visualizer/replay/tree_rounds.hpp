// Sorts landmarks into rounds. Those of one round lie side by side and do not build on one another.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "visualizer/replay/landmarks.hpp"

namespace warpwalk {

// Stands for the threads' own registers where a region is expected. No array has it.
constexpr unsigned in_registers = 0;

constexpr bool is_global(unsigned region) { return region != in_registers && region < first_launch_region; }

struct TreeRound {
  unsigned region = in_registers;
  bool atomic = false;
  bool input = false;
  std::uint32_t first_beat = 0;
  std::uint32_t last_beat = 0;
  std::uint32_t barrier = no_index;  // The last barrier before it.
  // By offset or thread. Several only where threads write one cell at once.
  std::map<std::int64_t, std::vector<Landmark>> cells;
};

struct TreeRounds {
  std::vector<TreeRound> rounds;
  std::vector<TreeRound> clearings;  // They get no row, but their cells get columns: an empty bin is a bin.
  bool complete = true;
};

// Rounds of inputs are added where they say something: for what goes straight into an atomic or back to
// global memory, and for what other blocks or launches made.
TreeRounds sort_into_rounds(const Replay& replay, std::uint32_t launch, std::uint64_t block,
                            const Flow& flow);

}  // namespace warpwalk
