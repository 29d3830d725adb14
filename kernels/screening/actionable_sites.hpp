// Where a cost is worth a note: only where another mapping of threads to data would lower it.
#pragma once

#include <vector>

#include "kernels/trace/kernel.hpp"
#include "kernels/trace/records.hpp"

namespace warpwalk::screening {

// For each site. That leaves out an address or a branch that the data decides, a test of bounds, and a
// select.
std::vector<bool> actionable_sites(const Kernel& kernel);

// Whether these two sets of lanes diverge by more than the one place where a block's threads part.
bool is_costly_split(LaneMask taken, LaneMask others);

}  // namespace warpwalk::screening
