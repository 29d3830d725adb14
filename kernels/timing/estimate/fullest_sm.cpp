#include "kernels/timing/estimate/fullest_sm.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/base/mapped.hpp"

namespace warpwalk::estimate {
namespace {

double length_of(const BlockSample& block) {
  double steps = 0;
  for (const WarpSample& warp : block.warps) {
    for (const Step& step : warp.steps) steps += step.weight;
  }
  return steps;
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Blocks go to whichever SM has room, so only the last wave is uneven: by two standard deviations, on one SM.
double unevenness_of(std::span<const double> lengths, double resident) {
  const double mean = std::max(mean_of(lengths), 1.0);
  const auto squares =
      mapped<double>(lengths, [&](double length) { return std::pow((length / mean) - 1, 2); });
  const double longest = std::max((std::ranges::max(lengths) / mean) - 1, 0.0);
  // One of its places has the longest block anyway.
  return std::min(2 * std::sqrt(mean_of(squares) / resident), longest) * (1 - (1 / resident));
}

}  // namespace

FullestSm::FullestSm(std::span<const BlockSample> blocks, const GridPlan& plan, std::uint64_t most_steps)
    : plan_(plan) {
  // The two ends of a grid are often unlike the rest, and stand only for themselves.
  const std::span<const BlockSample> usual =
      blocks.size() < plan.blocks && blocks.size() > 2 ? blocks.subspan(1, blocks.size() - 2) : blocks;
  unevenness_ = unevenness_of(mapped<double>(usual, length_of), plan.resident);
  std::uint64_t steps = 1;
  for (const BlockSample& block : usual) steps += block.step_count();
  const std::uint64_t resident = plan.resident;
  const std::uint64_t wanted = std::max<std::uint64_t>(usual.size(), 6 * resident);
  steady_ = static_cast<std::size_t>(std::clamp(most_steps * usual.size() / steps, resident, wanted));
  const std::uint64_t enough = steady_ + (2 * resident);
  const std::uint64_t count =
      plan.on_fullest_sm <= enough ? plan.on_fullest_sm : enough + ((plan.on_fullest_sm - enough) % resident);

  // A stride that mixes them, since an SM's blocks come from all over the grid.
  std::size_t stride = (usual.size() * 5 / 8) + 1;
  while (std::gcd(stride, usual.size()) != 1) ++stride;
  for (std::size_t k = 0; k < count; ++k) order_.push_back(&usual[k * stride % usual.size()]);
  // The launch lasts as long as its longest block.
  order_.front() = &*std::ranges::max_element(blocks, {}, length_of);
}

double FullestSm::cycles(const SmResult& simulated) const {
  const auto left_out = static_cast<double>(plan_.on_fullest_sm - order_.size());
  const std::span<const double> lifetimes = simulated.lifetimes;
  const double lifetime = mean_of(left_out > 0 ? lifetimes.subspan(plan_.resident, steady_) : lifetimes);
  const double if_even = mean_of(lifetimes) * static_cast<double>(lifetimes.size()) / plan_.resident;
  // A long block's extra time is hidden if there are waves enough beside it.
  const double tail = std::min(simulated.cycles - if_even, lifetime);
  const double whole = if_even + (lifetime * left_out / plan_.resident) + tail + (lifetime * unevenness_);
  return std::max(simulated.cycles, whole);
}

}  // namespace warpwalk::estimate
