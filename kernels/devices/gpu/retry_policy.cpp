#include "kernels/devices/gpu/retry_policy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "kernels/devices/kept_blocks.hpp"

namespace warpwalk::gpu {
namespace {

constexpr std::uint64_t guessed_bytes_per_warp = 8U << 10;
constexpr std::uint64_t least_bytes_per_warp = 256;
constexpr std::uint64_t recorded_per_streamed = 4;
constexpr std::uint64_t growth = 8;
constexpr std::uint64_t shrinkage = 4;

}  // namespace

RecordBudget guess_record_budget(const LaunchConfig& config, const devices::RunOptions& options) {
  const std::uint64_t budget = options.record_budget;
  const std::uint64_t warps = config.warps_per_block();
  const std::uint64_t blocks = std::min({config.grid.count() - 1, options.most_recorded_blocks,
                                         std::max<std::uint64_t>(budget / least_bytes_per_warp / warps, 1)});
  return {std::min(budget, std::max(least_buffer_bytes, (blocks + 1) * warps * guessed_bytes_per_warp)),
          blocks};
}

RecordBudget sample_record_budget(const LaunchConfig& config, const devices::RunOptions& options,
                                  std::uint64_t streamed_bytes) {
  const RecordBudget guess = guess_record_budget(config, options);
  if (guess.first_blocks + 1 == config.grid.count() && streamed_bytes <= options.record_budget) {
    const std::uint64_t likely = std::bit_ceil(recorded_per_streamed * streamed_bytes);
    return {std::min(options.record_budget, std::max(guess.buffer_bytes, likely)), guess.first_blocks};
  }
  const std::uint64_t room =
      std::min(options.record_budget / 2, devices::sample_bytes(options.record_budget));
  const std::uint64_t blocks = room / ((streamed_bytes / config.grid.count()) + 1);
  return {options.record_budget, std::min(guess.first_blocks, std::max<std::uint64_t>(blocks, 1))};
}

bool RetryPolicy::make_room() {
  if (record_budget_.buffer_bytes < budget_) {
    record_budget_.buffer_bytes = std::min(budget_, record_budget_.buffer_bytes * growth);
  } else if (record_budget_.first_blocks > 1) {
    record_budget_.first_blocks = std::max<std::uint64_t>(record_budget_.first_blocks / shrinkage, 1);
  } else {
    return false;
  }
  ++overflows_;
  return true;
}

bool RetryPolicy::shorten_queues() {
  if (record_budget_.first_blocks <= 1) return false;
  record_budget_.first_blocks = 1;
  queued_too_long_ = true;
  return true;
}

std::optional<std::string> RetryPolicy::notice(const std::string& kernel, std::size_t blocks) const {
  if (overflows_ == 0 && !queued_too_long_) return std::nullopt;
  std::string cause = "The GPU's trace buffer filled up";
  if (queued_too_long_)
    cause = (overflows_ > 0 ? cause + " and recording" : "Recording") + " the order of atomics took too long";
  return fmt::format(
      "{}, so {} was run {} times from the same memory; the last run had {:.3g} MB for {} blocks.", cause,
      kernel, 1 + overflows_ + (queued_too_long_ ? 1 : 0),
      static_cast<double>(record_budget_.buffer_bytes) / (1U << 20), blocks);
}

}  // namespace warpwalk::gpu
