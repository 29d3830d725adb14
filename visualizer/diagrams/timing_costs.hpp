// What stands in for times where there are none: the costs that were counted in the trace.
#pragma once

#include <string>
#include <vector>

#include "visualizer/findings/report.hpp"

namespace warpwalk::diagrams {

// "Global memory: 32 sectors, where 4 would do". Only those that the run has.
std::vector<std::string> counted_costs(const findings::Report& report);

}  // namespace warpwalk::diagrams
