// Turns the addresses of a warp's access into the request that its SM serves.
#pragma once

#include "kernels/timing/estimate/block_sample.hpp"
#include "kernels/timing/estimate/machine_model.hpp"

namespace warpwalk::estimate {

struct LaneAccesses {
  const lower::Instruction& instruction;
  const MachineOp& op;
  const LaneValues& addresses;
  LaneMask lanes = 0;
  Space space = Space::global;
  std::uint32_t warp = 0;
};

// Adds its lines to `lines`.
WarpRequest request_of(const LaneAccesses& access, const Card& card, std::vector<LineUse>& lines);

// The same for a register that ptxas keeps on the stack.
WarpRequest spill_of(std::uint32_t warp, std::uint32_t word, bool stores, std::vector<LineUse>& lines);

}  // namespace warpwalk::estimate
