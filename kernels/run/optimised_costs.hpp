// Counts what a launch costs in the optimised build, by running that on the CPU device.
#pragma once

#include <functional>

#include "kernels/devices/device.hpp"
#include "kernels/run/optimised_code.hpp"
#include "kernels/trace/optimised_counts.hpp"

namespace warpwalk::run {

// False after an error, when the two builds need not do the same, and where the traced costs are partial.
bool can_count_optimised(const Launch& launch);

// Whether the launch may get a cost note, or shows wide accesses that were made in pieces. `global_array`
// takes an array's number.
bool may_differ_when_optimised(const Kernel& kernel, const Launch& launch,
                               const std::function<const Array&(std::uint32_t)>& global_array);
bool may_differ_when_optimised(const Trace& trace);

struct LaunchToCount {
  const Kernel& kernel;
  const Launch& launch;       // As it was traced.
  const LaunchConfig& given;  // With every byte of its arguments.
  KernelSetting setting;
  bool is_asked_for = false;  // Then more of a large launch is run.
};

// `cpu` holds the arrays as the launch found them, and is left with what this build made of them. Throws
// InputError if that cannot be run.
OptimisedCounts count_optimised(const OptimisedCode& code, const LaunchToCount& traced, devices::Device& cpu);

// The same for each launch of a plan's trace.
void add_optimised_counts(const Plan& plan, const OptimisedCode& code, bool is_asked_for,
                          devices::Device& cpu, Trace& trace);

}  // namespace warpwalk::run
