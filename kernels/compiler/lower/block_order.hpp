// An optimiser leaves a function's basic blocks in any order, but warps rejoin at their lowest instruction.
#pragma once

#include "kernels/compiler/ptx/module.hpp"

namespace warpwalk::lower {

// Puts each block after all that lead to it, and each loop in one range, which ends in its only backward
// jump. Blocks that nothing leads to are dropped.
void order_blocks(ptx::Function& function);

// By instruction, and for the function's end: whether a basic block starts there.
std::vector<bool> block_starts(const ptx::Function& function);

}  // namespace warpwalk::lower
