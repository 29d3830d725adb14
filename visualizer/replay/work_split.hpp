// How a launch shares out an array: which element each thread takes in each iteration of its loop.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "visualizer/replay/replay.hpp"

namespace warpwalk::replay {

// Follows one access to global memory: the first that a thread repeats on other elements, or else the first
// whose element differs between threads. One in a loop's body comes before one in its test.
struct WorkSplit {
  std::uint32_t launch = 0;
  std::uint32_t site = 0;
  unsigned region = 0;
  std::uint32_t most_iterations = 0;  // That any recorded thread takes.
  std::optional<std::int64_t>
      stride;  // In elements, if it is the same between all iterations of all threads.
};

struct Iteration {
  std::uint32_t step = 0;
  std::int64_t element = 0;
  bool skipped = false;  // Out of bounds.

  bool operator==(const Iteration&) const = default;
};

// Absent if no thread touches a named global array. Reads the whole launch: call it once.
std::optional<WorkSplit> find_work_split(const Replay& replay, std::uint32_t launch);

// For each thread of the warp, its iterations in order. They are empty in a block that was not recorded.
std::vector<std::vector<Iteration>> warp_iterations(const Replay& replay, const WorkSplit& work,
                                                    std::uint64_t block, std::uint32_t warp);

}  // namespace warpwalk::replay
