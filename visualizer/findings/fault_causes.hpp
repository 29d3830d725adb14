// Which faults only follow from another's garbage, where the records lack their threads. The code tells what
// may depend on what, and the faults' first threads and counts whether it did.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings {

// For those of the launch's faults that are open and have a cause, the fault that began it. All by index.
std::map<std::uint32_t, std::uint32_t> infer_fault_causes(const TracedLaunch& traced,
                                                          const std::vector<bool>& is_open);

}  // namespace warpwalk::findings
