// Moving through a replay, and the marks along its scrubber.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "visualizer/replay/replay.hpp"

namespace warpwalk::replay {

// By barrier stops at barriers and at each launch's start and end; by launch at starts and ends alone.
enum class StepSize : std::uint8_t { line, barrier, launch };

// Both stay put at the ends of the replay.
std::uint32_t step_after(const Replay& replay, std::uint32_t step, StepSize size);
std::uint32_t step_before(const Replay& replay, std::uint32_t step, StepSize size);

// Where a phase of the run begins.
struct Mark {
  std::uint32_t step = 0;
  std::string label;    // "load", "stride 4", "iteration 2", "store"; for a launch, its kernel's name.
  bool launch = false;  // Launches are marked only where there are several.

  bool operator==(const Mark&) const = default;
};

// By step, at most one a step. A long loop makes many: draw those that fit.
std::vector<Mark> find_marks(const Replay& replay);

// The variable that tells the iterations of the innermost loop around `step` apart, with its value in this
// iteration: "stride 4". Empty outside loops, and where the threads of `block` do not agree on any such
// variable.
std::string iteration_label(const Replay& replay, std::uint32_t step, std::uint64_t block);

}  // namespace warpwalk::replay
