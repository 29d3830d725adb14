// Elements that nothing wrote, where it may matter: at the end of a launch file, or as a program copies them
// out.
#pragma once

#include <cstdint>
#include <vector>

#include "visualizer/findings/finding.hpp"

namespace warpwalk {

struct Gap {
  std::uint32_t array = 0;
  std::uint32_t launch = 0;  // The one that should have filled it.
  std::vector<std::int64_t>
      elements;                   // Rising. One with any field written was given a thread, and is not here.
  std::uint32_t copy = no_index;  // Into HostStory::calls.
};

// For the data flow to judge. A copy of what no launch was even given needs no judging, and goes to
// `findings`.
std::vector<Gap> find_gaps(const Replay& replay, Findings& findings);

}  // namespace warpwalk
