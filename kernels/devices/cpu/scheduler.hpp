// Decides which blocks of a launch run when: one after another, and side by side only once they seem to wait
// for each other.
#pragma once

#include "kernels/devices/cpu/lookahead.hpp"

namespace warpwalk::cpu {

// Fills in the launch's output. The pool changes only the speed.
void run_blocks(LaunchState& launch, Workers& workers);

}  // namespace warpwalk::cpu
