// Feeds a launch's records to the search for races, in the replay's order.
#pragma once

#include <cstdint>
#include <functional>

#include "kernels/screening/race_search.hpp"
#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings {

using screening::Acquiring;
using screening::can_release;
using screening::is_atomic;
using screening::orders;
using screening::Race;

// False if it ran out of its budget, of memory or of steps, before the end.
bool search_races(const TracedLaunch& traced, Acquiring acquiring, std::uint64_t budget,
                  const std::function<void(const Race&)>& report);

}  // namespace warpwalk::findings
