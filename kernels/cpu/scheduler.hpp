// Decides which blocks of a launch run when: one after another, and side by side only once they seem to wait
// for each other.
#pragma once

#include "kernels/cpu/lookahead.hpp"

namespace warpwalk::cpu {

// Fills in the launch's yield. The team changes only the speed.
void run_blocks(LaunchState& launch, Team& team);

}  // namespace warpwalk::cpu
