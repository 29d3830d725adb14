// Puts into words what the guards caught while the kernel ran. They watch every block, recorded or not.
#pragma once

#include <vector>

#include "visualizer/findings/finding.hpp"

namespace warpwalk {

std::vector<Finding> fault_findings(const Trace& trace);

std::vector<std::string_view> fault_kinds();

}  // namespace warpwalk
