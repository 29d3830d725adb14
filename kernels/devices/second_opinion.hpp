// A GPU's time limit cannot tell a launch that never ends from a slow one, such as that of a contended lock.
// The CPU device counts only iterations, so it decides.
#pragma once

#include <span>

#include "kernels/devices/device.hpp"

namespace warpwalk::devices {

// Whether `cpu`, which holds memory as it was before the launch, soon stops it for getting no nearer an end.
bool is_found_endless(Device& cpu, const lower::Program& program, const LaunchConfig& config,
                      const RunOptions& options);

// Makes the faults that stopped a launch say that it is only long.
void mark_as_only_long(std::span<Fault> faults);

}  // namespace warpwalk::devices
