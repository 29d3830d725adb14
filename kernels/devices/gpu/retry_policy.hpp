// How much each try at a launch may record, and why there was more than one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "kernels/devices/device.hpp"

namespace warpwalk::gpu {

constexpr std::uint64_t least_buffer_bytes = 4U << 20;

struct RecordBudget {
  std::uint64_t buffer_bytes = 0;
  std::uint64_t first_blocks = 0;  // And the last one.
};

RecordBudget guess_record_budget(const LaunchConfig& config, const devices::RunOptions& options);

// The same, but for only a sample of the blocks where not all can be kept. `streamed_bytes` is what the
// screening took of all, which is less than their records.
RecordBudget sample_record_budget(const LaunchConfig& config, const devices::RunOptions& options,
                                  std::uint64_t streamed_bytes);

class RetryPolicy {
 public:
  RetryPolicy(RecordBudget first, std::uint64_t budget) : record_budget_(first), budget_(budget) {}

  [[nodiscard]] RecordBudget record_budget() const { return record_budget_; }

  // Each prepares another try. False if there is nothing left to change.
  bool make_room();
  bool shorten_queues();

  // None if one try was enough. `blocks` is how many the last recorded.
  [[nodiscard]] std::optional<std::string> notice(const std::string& kernel, std::size_t blocks) const;

 private:
  RecordBudget record_budget_;
  std::uint64_t budget_;
  int overflows_ = 0;
  bool queued_too_long_ = false;
};

}  // namespace warpwalk::gpu
