// Whether a loop that met the step limit was closing in on its bound, as far as its records go.
#pragma once

#include <optional>
#include <string>

#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings {

// An integer variable, with its first and last recorded values.
struct LoopCounter {
  std::string name;
  std::string first;
  std::string last;
};

// One that every iteration takes the same step towards a fixed bound, and that would not yet have wrapped
// around when the thread was stopped. `stop` is a `step_limit`.
std::optional<LoopCounter> find_closing_counter(const TracedLaunch& traced, const Fault& stop);

// Whether the default step limit stopped a loop that would have ended. That is no bug of the kernel's.
bool is_only_long(const TracedLaunch& traced, const Fault& fault);

}  // namespace warpwalk::findings
