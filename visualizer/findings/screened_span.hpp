// What the screening tells of all blocks' accesses to one global array: where they lie, and how many they
// are.
#pragma once

#include <cstdint>

#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings {

struct ScreenedSpan {
  std::uint64_t first = 0;  // In elements.
  std::uint64_t end = 0;
  // The accesses come to no more than the span. Short of a gap that an overlap makes up for, none repeats.
  bool has_no_repeats = true;
  bool has_no_gaps = false;  // And they come to no less.
};

// The launch must have a screening.
ScreenedSpan screened_span(const TracedLaunch& traced, SiteKind kind, unsigned region);

// Whether it has all its records, or else whole blocks and a screening of the rest.
bool is_whole_or_screened(const TracedLaunch& traced);

}  // namespace warpwalk::findings
