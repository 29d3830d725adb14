// Branches that only pick a value, as `if (b > a) a = b` does. The data flows from both values whichever way
// they go, so blocks that differ only there are of one sort.
#pragma once

#include <vector>

#include "kernels/trace/kernel.hpp"

namespace warpwalk::screening {

// For each site, whether it is such a branch, or one governs it. The math library's tests of its arguments
// count too.
std::vector<bool> picking_sites(const Kernel& kernel);

}  // namespace warpwalk::screening
