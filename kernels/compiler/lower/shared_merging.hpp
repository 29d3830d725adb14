// ptxas makes one access of 8 or 16 bytes out of adjacent ones to shared memory, which the PTX does not show.
#pragma once

#include "kernels/compiler/lower/low_bits.hpp"

namespace warpwalk::lower {

// Merges those of one basic block and one base register, where the whole is sure to be aligned. `placements`
// has the shared arrays. A load of three words takes a fourth beside them too, if `may_overhang`.
void merge_shared_accesses(ptx::Function& function, const SymbolOffsets& placements, bool may_overhang);

}  // namespace warpwalk::lower
