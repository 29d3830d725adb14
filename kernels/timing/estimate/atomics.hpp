// Atomics on one address go in turn, whichever SMs they come from.
#pragma once

#include <span>

#include "kernels/timing/estimate/block_sample.hpp"
#include "kernels/timing/estimate/grid_plan.hpp"
#include "kernels/timing/estimate/machine_model.hpp"

namespace warpwalk::estimate {

// The least time that the launch's global atomics take. Also fills in `serial_cycles`, in shared memory too.
double atomics_ns(std::span<BlockSample> blocks, const MachineModel& model, const Card& card,
                  const GridPlan& plan);

// How far through the block its first global atomic comes, from 0 to 1.
double share_before_atomics(const BlockSample& block, const MachineModel& model);

}  // namespace warpwalk::estimate
