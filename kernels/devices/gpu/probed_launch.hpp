// One try at a probed launch: the memory that the probes write, and what they wrote.
#pragma once

#include <cstdint>

#include "kernels/devices/device.hpp"
#include "kernels/devices/gpu/driver.hpp"
#include "kernels/devices/gpu/probe_layout.hpp"
#include "kernels/devices/gpu/retry_policy.hpp"

namespace warpwalk::gpu {

Memory cleared(const Driver& driver, std::size_t size);

class ProbedLaunch {
 public:
  ProbedLaunch(const Driver& driver, const lower::Program& program, const LaunchConfig& config,
               RecordBudget record_budget);

  void run(const Module& module, const Memory& regions, const devices::RunOptions& options);

  [[nodiscard]] bool overflowed() const { return control_.record_words > capacity(); }
  [[nodiscard]] bool stopped() const { return control_.stop != 0; }
  [[nodiscard]] bool ran_out_of_time() const { return control_.out_of_time != 0; }

  [[nodiscard]] devices::LaunchResult result() const;

 private:
  [[nodiscard]] std::uint64_t capacity() const { return records_.size() / sizeof(std::uint32_t); }

  const Driver& driver_;
  const lower::Program& program_;
  const LaunchConfig& config_;
  std::uint64_t first_blocks_;
  Memory control_memory_;
  Memory faults_;
  Memory reports_;
  Memory ticket_locks_;
  Memory prints_;
  Memory records_;
  Control control_{};
  std::uint64_t time_limit_ns_ = 0;
};

}  // namespace warpwalk::gpu
