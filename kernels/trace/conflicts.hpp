// Finds where the order of plain accesses may decide a value, so that a device records it only there.
#pragma once

#include <span>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::inline trace {

// For each site, whether it is a plain load or store of an array in which two threads' accesses conflict with
// no barrier between them. Empty if there is none. Fences, locks and barriers for part of a warp are not
// followed, so a race-free kernel can have some. `own_arrays` are the launch's shared and local ones.
std::vector<bool> find_conflicting_sites(const Kernel& kernel, const LaunchConfig& config,
                                         std::span<const Array> own_arrays,
                                         std::span<const RecordedBlock> blocks);

}  // namespace warpwalk::inline trace
