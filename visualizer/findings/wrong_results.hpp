// Holds the arrays to the trace's expectations. It needs no records to judge, only to say who wrote what.
#pragma once

#include "visualizer/findings/report.hpp"

namespace warpwalk::findings {

constexpr std::uint64_t most_marked_slots = 1U << 20;  // A view works through each.

// Call it last, on the sorted findings: each `wrong-result` goes behind those that are likely to cause it.
void add_wrong_results(const replay::Replay& replay, Report& report);

// The first wrong element, if a block that the trace lacks may have been the last to write it.
std::optional<Address> wrong_element_with_no_writer(const replay::Replay& replay);

}  // namespace warpwalk::findings
