// Where two runs of one plan disagree, in words. Any NaN equals any other.
#pragma once

#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"
#include "tests/kernels/devices/subjects.hpp"

namespace warpwalk::tests {

// Division by zero is harmless too, and the devices must agree on what it gives.
bool is_safe_unguarded(const Launch& launch);

// Final memory, output, faults and each thread's events. A fault of one cause is told once.
std::vector<std::string> differences(const Trace& expected, const Trace& actual, Leeway leeway);

// The trace's first arrays against what a run with no probes left in them.
std::vector<std::string> differences(const std::vector<Bytes>& expected, const Trace& actual);

}  // namespace warpwalk::tests
