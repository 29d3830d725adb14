// Where two runs of one plan disagree, in words. Any NaN equals any other.
#pragma once

#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"
#include "tests/differential/subjects.hpp"

namespace warpwalk {

// Final memory, output, faults and each thread's events. A fault of one cause is told once.
std::vector<std::string> differences(const Trace& expected, const Trace& actual, Leeway leeway);

// The trace's first arrays against what a run with no probes left in them.
std::vector<std::string> differences(const std::vector<Bytes>& expected, const Trace& actual);

}  // namespace warpwalk
