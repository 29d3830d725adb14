// What the lanes of one warp do in each of a run of steps.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "visualizer/diagrams/warp_index.hpp"

namespace warpwalk::diagrams {

struct Shuffle {
  LaneMask lanes = 0;
  std::array<std::uint8_t, warp_size> sources{};

  bool operator==(const Shuffle&) const = default;
};

struct WarpStep {
  LaneMask running = 0;
  LaneMask waiting = 0;    // At a barrier, shuffle or vote that others have yet to reach.
  LaneMask going_on = 0;   // Have more to do after this step.
  LaneMask cut_short = 0;  // Of those that end in this step, the ones that were stopped.

  // The two ways of the first branch at which the warp diverges. Both are 0 if there is none.
  LaneMask one_way = 0;
  LaneMask other_way = 0;

  LaneMask at_barrier = 0;  // Pass a barrier of the block or of the warp.
  LaneMask voting = 0;
  LaneMask voting_yes = 0;        // Gave something other than 0.
  bool yes_or_no = false;         // Every lane gave 0 or 1.
  std::vector<Shuffle> shuffles;  // The first few. The halves of a wide value count as one.
};

// For steps [first, end) of one launch. `warp` is in the block, which must be recorded.
std::vector<WarpStep> warp_steps(const replay::Replay& replay, const WarpIndex& index, std::uint64_t block,
                                 std::uint32_t warp, std::uint32_t first, std::uint32_t end);

}  // namespace warpwalk::diagrams
