// Repeats a measurement and sums it up. Knows nothing of CUDA.
#pragma once

#include <functional>
#include <vector>

#include "kernels/timing/result.hpp"

namespace warpwalk {

// `run` returns its own milliseconds. It is called to warm up, then 5 to 41 times: fewer the slower it is.
std::vector<double> take_samples(const std::function<double()>& run);

// Fills in the figures. There must be a sample.
TimedRun summarise(std::vector<double> milliseconds);

}  // namespace warpwalk
