// Looks for pairs of accesses to one byte that no barrier or atomic orders.
#pragma once

#include <cstdint>
#include <functional>

#include "visualizer/findings/happens_before.hpp"
#include "visualizer/findings/word_map.hpp"

namespace warpwalk::findings {

struct Race {
  ThreadEvent earlier;  // In the replay's order, which is one of many.
  ThreadEvent later;
  Address address = 0;  // Of the later access.
  Address word = 0;
  ByteMask bytes = 0;       // Of that word, which both touch.
  bool same_value = false;  // Both are plain writes, and agree on those bytes.
};

// Reports at least one race for every byte that has any, and nothing that is no race.
// False if it ran out of its budget, of memory or of steps, before the end.
bool search_races(const TracedLaunch& traced, Acquiring acquiring, std::uint64_t budget,
                  const std::function<void(const Race&)>& report);

}  // namespace warpwalk::findings
