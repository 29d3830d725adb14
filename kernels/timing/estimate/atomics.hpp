// Atomics on one address go in turn, whichever SMs they come from.
#pragma once

#include <span>

#include "kernels/timing/estimate/block_sample.hpp"
#include "kernels/timing/estimate/machine_model.hpp"

namespace warpwalk::estimate {

// The least time that the launch's global atomics take. Also fills in `serial_cycles`, in shared memory too.
double atomics_ns(std::span<BlockSample> blocks, const MachineModel& model, const Card& card);

}  // namespace warpwalk::estimate
