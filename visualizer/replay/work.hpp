// How a launch shares out an array: which element each thread takes in each round of its loop.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "visualizer/replay/replay.hpp"

namespace warpwalk {

// Follows one access to global memory: the first that a thread repeats on other elements, or else the first
// whose element differs between threads. A kernel with no such loop has one round.
struct Work {
  std::uint32_t launch = 0;
  std::uint32_t site = 0;
  unsigned region = 0;
  std::uint32_t most_rounds = 0;       // That any recorded thread takes.
  std::optional<std::int64_t> stride;  // In elements, if it is the same between all rounds of all threads.
};

struct Round {
  std::uint32_t step = 0;
  std::int64_t element = 0;
  bool skipped = false;  // Out of bounds.

  bool operator==(const Round&) const = default;
};

// Absent if no thread touches a named global array. Reads the whole launch: call it once.
std::optional<Work> find_work(const Replay& replay, std::uint32_t launch);

// For each thread of the warp, its rounds in order. They are empty in a block that was not recorded.
std::vector<std::vector<Round>> warp_rounds(const Replay& replay, const Work& work, std::uint64_t block,
                                            std::uint32_t warp);

}  // namespace warpwalk
