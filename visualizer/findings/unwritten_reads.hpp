// Reads of memory that nothing wrote. Such a read is a fault only if its value is used.
#pragma once

#include <cstdint>
#include <vector>

#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings {

struct UnwrittenRead {
  ThreadEvent event;
  std::uint8_t part = 0;
  std::uint8_t bytes = 0;  // A bit for each byte of the part that is unwritten.

  auto operator<=>(const UnwrittenRead&) const = default;
};

// Sorted. False if it ran out of budget.
bool find_unwritten_reads(const TracedLaunch& traced, std::uint64_t budget,
                          std::vector<UnwrittenRead>& reads);

}  // namespace warpwalk::findings
