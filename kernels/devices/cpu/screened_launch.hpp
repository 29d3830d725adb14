// Runs a launch until all its blocks are checked and those of interest are recorded. That is nearly always
// once. Each run is the same, since only the schedule decides the order.
#pragma once

#include <vector>

#include "kernels/devices/cpu/lookahead.hpp"

namespace warpwalk::cpu {

struct PreparedLaunch {
  const lower::Program& program;
  const LaunchConfig& config;
  const devices::RunOptions& options;
  const Decoded& decoded;
  const std::vector<bool>& actionable_sites;
};

// `shadow_budget` is in bytes.
devices::LaunchResult run_screened(const PreparedLaunch& launch, std::vector<DeviceArray>& arrays,
                                   Workers& workers, std::uint64_t shadow_budget);

}  // namespace warpwalk::cpu
