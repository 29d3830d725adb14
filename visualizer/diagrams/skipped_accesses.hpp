// The accesses that a guard skipped, so that they can stay in sight after their step.
#pragma once

#include <cstdint>
#include <vector>

#include "visualizer/replay/memory.hpp"

namespace warpwalk::diagrams {

struct SkippedAccess {
  std::uint32_t step = 0;
  replay::Access access;
};

// The first few of each fault, in the block that met it first and in the last block, by step.
std::vector<SkippedAccess> find_skipped(const replay::Replay& replay, std::uint32_t launch);

}  // namespace warpwalk::diagrams
