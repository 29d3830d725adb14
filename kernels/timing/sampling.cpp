#include "kernels/timing/sampling.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/base/error.hpp"

namespace warpwalk {
namespace {

// An idle card runs at a low clock, and the first launch loads the code.
constexpr int most_warm_ups = 5;
constexpr double warm_up_ms = 50;

constexpr std::size_t fewest_samples = 5;
constexpr std::size_t most_samples = 41;
constexpr double sampling_ms = 500;

double quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - std::floor(position));
}

}  // namespace

std::vector<double> take_samples(const std::function<double()>& run) {
  double spent = 0;
  for (int count = 0; count < most_warm_ups && spent < warm_up_ms; ++count) spent += run();
  std::vector<double> samples;
  spent = 0;
  while (samples.size() < fewest_samples || (samples.size() < most_samples && spent < sampling_ms)) {
    spent += samples.emplace_back(run());
  }
  return samples;
}

TimedRun summarise(std::vector<double> milliseconds) {
  require(!milliseconds.empty(), "a timing with no samples");
  std::ranges::sort(milliseconds);
  return {.median_ms = quantile(milliseconds, 0.5),
          .lower_quartile_ms = quantile(milliseconds, 0.25),
          .upper_quartile_ms = quantile(milliseconds, 0.75),
          .fastest_ms = milliseconds.front(),
          .slowest_ms = milliseconds.back(),
          .samples = static_cast<std::uint32_t>(milliseconds.size())};
}

}  // namespace warpwalk
