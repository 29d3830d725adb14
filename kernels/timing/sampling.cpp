#include "kernels/timing/sampling.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "kernels/base/error.hpp"

namespace warpwalk::timing {
namespace {

constexpr int most_warm_ups = 5;
constexpr std::size_t most_samples = 41;

double quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - std::floor(position));
}

}  // namespace

std::vector<double> take_samples(const std::function<double()>& run, const SamplingLimits& patience) {
  double spent = 0;
  for (int count = 0; count < most_warm_ups && spent < patience.warm_up_ms; ++count) spent += run();
  std::vector<double> samples;
  spent = 0;
  while (samples.size() < patience.fewest_samples ||
         (samples.size() < most_samples && spent < patience.sampling_ms)) {
    spent += samples.emplace_back(run());
  }
  return samples;
}

double host_milliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

results::TimedRun summarise(std::vector<double> milliseconds) {
  require(!milliseconds.empty(), "a timing with no samples");
  std::ranges::sort(milliseconds);
  return {.median_ms = quantile(milliseconds, 0.5),
          .lower_quartile_ms = quantile(milliseconds, 0.25),
          .upper_quartile_ms = quantile(milliseconds, 0.75),
          .fastest_ms = milliseconds.front(),
          .slowest_ms = milliseconds.back(),
          .samples = static_cast<std::uint32_t>(milliseconds.size())};
}

}  // namespace warpwalk::timing
