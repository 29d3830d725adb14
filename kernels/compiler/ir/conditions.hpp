// Gives an `if` with && or || the shape that NVRTC gives it.
#pragma once

#include "kernels/compiler/ir/module.hpp"

namespace warpwalk::ir {

// clang jumps from each operand straight to a side of the `if`. Afterwards the operands of each operator
// meet first, and one branch decides, so that a warp is seen to diverge once over the whole condition.
void join_conditions(std::vector<Block>& blocks);

}  // namespace warpwalk::ir
