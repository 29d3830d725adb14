// LLVM's passes leave a function's blocks in no order.
#pragma once

#include "kernels/compiler/ir/module.hpp"

namespace warpwalk::ir {

// Afterwards only a loop's back edge leads to an earlier block, and a loop's blocks lie together. So a value
// is defined before it is used, and the lanes of a warp meet again at the first block that they share.
void order_blocks(std::vector<Block>& blocks);

}  // namespace warpwalk::ir
