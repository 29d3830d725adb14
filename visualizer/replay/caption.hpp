// A step in words and real values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "visualizer/replay/replay.hpp"

namespace warpwalk::replay {

struct ThreadCaption {
  ThreadId thread;
  std::string text;  // "t0: cell[0] = 7 + 13 = 20".
};

struct Caption {
  // "Threads 0 and 1 add the element 2 places to their right. Threads 2 to 7 skip the line."
  std::string summary;
  std::vector<ThreadCaption> threads;  // The first few that have something new to show.
  // The first of those threads' indexes: "t0: cell[t + stride] = cell[0 + 2] = cell[2]".
  std::vector<ThreadCaption> subscripts;
};

// Speaks of the threads of one block. The `followed` thread goes first, if it takes the step.
Caption caption_of(const Replay& replay, std::uint32_t step, std::uint64_t block,
                   std::size_t most_threads = 4, std::optional<std::uint32_t> followed = std::nullopt);

}  // namespace warpwalk::replay
