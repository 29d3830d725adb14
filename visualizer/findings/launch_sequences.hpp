// Data flow is judged over launches that follow on from each other, with nothing unseen between them. All the
// launches of a launch file are one such sequence. A program has many.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "visualizer/replay/replay.hpp"

namespace warpwalk::findings {

struct LaunchSequence {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::set<unsigned> handed_on;  // Regions that the host or other kernels may take up afterwards.
  bool is_repeat = false;        // An earlier one has the same launches.

  [[nodiscard]] bool contains(std::uint32_t launch) const { return first <= launch && launch < end; }
};

std::vector<LaunchSequence> find_launch_sequences(const replay::Replay& replay);

bool is_all_recorded(const replay::Replay& replay, const LaunchSequence& sequence);

}  // namespace warpwalk::findings
