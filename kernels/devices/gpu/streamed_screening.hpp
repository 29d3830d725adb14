// Screens every block of a launch, by running it with all records streamed to the host and none kept.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "kernels/devices/gpu/probed_launch.hpp"
#include "kernels/devices/thread_pool.hpp"
#include "kernels/screening/launch_screen.hpp"

namespace warpwalk::gpu {

struct Screened {
  Screening screening;
  std::vector<std::uint64_t> wanted;  // The blocks to keep.
  bool may_have_conflicts = true;
  std::uint64_t streamed_bytes = 0;
};

struct ScreeningJob {
  const LoadedLaunch& launch;
  std::vector<screening::GlobalArray> arrays;
  RecordRing& ring;
  devices::ThreadPool& pool;
  std::uint64_t shadow_budget = 0;
  std::function<void()> restore_memory;  // Called before each run.
};

// None if the launch was stopped. `patience_ns` is how long a block may get no nearer its end.
std::optional<Screened> screen_launch(const ScreeningJob& job, std::uint64_t patience_ns);

}  // namespace warpwalk::gpu
