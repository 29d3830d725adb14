// Repeats a measurement and sums it up. Knows nothing of CUDA.
#pragma once

#include <functional>
#include <vector>

#include "kernels/timing/results/result.hpp"

namespace warpwalk::timing {

struct SamplingLimits {
  double warm_up_ms = 50;  // An idle card runs at a low clock, and the first launch loads the code.
  std::size_t fewest_samples = 5;
  double sampling_ms = 500;
};

// `run` returns its own milliseconds. It is called to warm up, then up to 41 times: fewer the slower it is.
std::vector<double> take_samples(const std::function<double()>& run, const SamplingLimits& patience = {});

// How long `work` takes by the host's clock.
double host_milliseconds(const std::function<void()>& work);

// Fills in the figures. There must be a sample.
results::TimedRun summarise(std::vector<double> milliseconds);

}  // namespace warpwalk::timing
