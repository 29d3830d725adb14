// From a recipe to its estimate: the optimised build for a card, and buffers that are never filled.
#pragma once

#include <vector>

#include "kernels/launch/planner.hpp"
#include "kernels/launch/timed_shapes.hpp"
#include "kernels/timing/estimate/card.hpp"

namespace warpwalk::launch {

// A run for each shape. It uses no device. Throws InputError, also for a launch that CUDA would refuse.
results::Estimate estimate_shapes(const spec::Recipe& recipe, const std::vector<spec::TimedShape>& shapes,
                                  const estimate::Card& card, Planner& planner, Remarks& remarks);

}  // namespace warpwalk::launch
