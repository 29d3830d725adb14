// One run of a probed launch: the memory that the probes write, and what they wrote.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernels/devices/device.hpp"
#include "kernels/devices/gpu/driver.hpp"
#include "kernels/devices/gpu/record_ring.hpp"
#include "kernels/devices/gpu/retry_policy.hpp"

namespace warpwalk::gpu {

Memory cleared(const Driver& driver, std::size_t size);

// Waiting for the host makes a streamed block slow, so one that is known to end gets this long.
constexpr std::uint64_t longest_patience_ns = 600'000'000'000;

struct LoadedLaunch {
  const Driver& driver;
  const lower::Program& program;
  const LaunchConfig& config;
  const devices::RunOptions& options;
  const Module& module;
  const Memory& regions;
};

struct Streaming {
  RecordRing& ring;
  std::function<bool(Words)> take;  // The records of a chunk. False stops the launch.
  bool in_turn = false;             // As in probe_layout.hpp.
  std::uint64_t patience_ns = 0;
};

class ProbedLaunch {
 public:
  explicit ProbedLaunch(const LoadedLaunch& launch);

  // Call one of these two, once. The first also records the `wanted` blocks.
  void record(RecordBudget budget, std::span<const std::uint64_t> wanted);
  void stream(const Streaming& streaming);

  [[nodiscard]] bool overflowed() const { return recorded_bytes() > capacity() * sizeof(std::uint32_t); }
  [[nodiscard]] bool stopped() const { return control_.stop != 0; }
  [[nodiscard]] bool ran_out_of_time() const { return control_.out_of_time != 0; }
  [[nodiscard]] std::uint64_t recorded_bytes() const { return control_.record_words * sizeof(std::uint32_t); }
  [[nodiscard]] std::vector<Fault> faults() const;

  // After record().
  [[nodiscard]] devices::LaunchResult result() const;

 private:
  [[nodiscard]] std::uint64_t capacity() const { return records_.size() / sizeof(std::uint32_t); }
  void start(ProbeSettings settings);
  void watch(const std::function<bool()>& drain);

  const LoadedLaunch& launch_;
  const Driver& driver_ = launch_.driver;
  const lower::Program& program_ = launch_.program;
  const LaunchConfig& config_ = launch_.config;
  Memory control_memory_;
  Memory faults_;
  Memory ticket_locks_;
  Memory prints_;
  Memory reports_{driver_, 0};
  Memory records_{driver_, 0};
  std::vector<std::uint64_t> recorded_blocks_;
  Control control_{};
  bool is_refused_ = false;
  std::uint64_t time_limit_ns_ = 0;
};

}  // namespace warpwalk::gpu
