// Reading and adding up Launch::optimised. Beside accesses and branches it has one entry of kind `exit`,
// whose cost is the blocks that were run, against those of the grid.
#pragma once

#include <algorithm>
#include <tuple>

#include "kernels/trace/trace.hpp"

namespace warpwalk::inline trace {

using OptimisedCounts = std::vector<OptimisedAccess>;

// Whether its totals were scaled up from some of the blocks.
inline bool is_sampled(const OptimisedCounts& counts) {
  return std::ranges::any_of(counts, [](const OptimisedAccess& each) {
    return each.kind == SiteKind::exit && each.total.cost.actual < each.total.cost.ideal;
  });
}

inline bool has_misaligned(const OptimisedCounts& counts) {
  return std::ranges::any_of(counts, [](const OptimisedAccess& each) { return each.misaligned.has_value(); });
}

// Adds to the entry that is like `more`, whose fault is left out. Gives that entry.
inline OptimisedAccess& add_count(OptimisedCounts& counts, const OptimisedAccess& more) {
  const auto key_of = [](const OptimisedAccess& each) {
    return std::tie(each.place, each.kind, each.width, each.total.site, each.total.region);
  };
  for (OptimisedAccess& each : counts) {
    if (key_of(each) != key_of(more)) continue;
    each.total += more.total;
    return each;
  }
  return counts.emplace_back(OptimisedAccess{more.place, more.kind, more.width, more.total});
}

}  // namespace warpwalk::inline trace
