// Runs a plan on a device, with probes.
#pragma once

#include "kernels/devices/device.hpp"
#include "kernels/run/plan.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::run {

// The trace's arrays are the plan's buffers, in order, then the module's variables.
// Throws InputError for a kernel that cannot be traced or launched. A kernel's bugs are in the trace.
// `perturbation` is as devices::perturb_rounding takes it.
Trace record(const Plan& plan, devices::Device& device, const devices::RunOptions& options = {},
             std::uint8_t perturbation = 0);

}  // namespace warpwalk::run
