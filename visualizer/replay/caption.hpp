// A step in words and real values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "visualizer/replay/replay.hpp"

namespace warpwalk {

struct ThreadCaption {
  ThreadId thread;
  std::string text;  // "t0: cell[0] = 7 + 13 = 20".
};

struct Caption {
  std::string summary;                 // "Threads 0 and 1 run line 13. Threads 2 to 7 do not."
  std::vector<ThreadCaption> threads;  // The first few that have something to show.
};

// Speaks of the threads of one block.
Caption caption_of(const Replay& replay, std::uint32_t step, std::uint64_t block,
                   std::size_t most_threads = 4);

}  // namespace warpwalk
