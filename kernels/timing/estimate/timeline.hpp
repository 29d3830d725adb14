// Picks the stretch of a scheduler's work that a learner is shown.
#pragma once

#include <vector>

#include "kernels/timing/estimate/sm_simulation.hpp"

namespace warpwalk::estimate {

// As LaunchEstimate::timelines.
std::vector<results::SchedulerTimeline> timelines_of(SmWork work);

}  // namespace warpwalk::estimate
