// Holds the screening of records, which a GPU gets, to the one that the CPU device makes as it runs.
#pragma once

#include "kernels/trace/trace.hpp"
#include "tests/kernels/devices/subjects.hpp"

namespace warpwalk::tests {

// Gives each launch the screening of its records alone. They must be whole.
Trace screened_from_records(Trace trace);

void expect_same_screening(const Trace& found, const Trace& expected, Leeway leeway);

}  // namespace warpwalk::tests
