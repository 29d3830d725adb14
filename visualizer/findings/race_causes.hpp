// Groups races by cause, and words each cause with its fix.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include "visualizer/findings/race_search.hpp"

namespace warpwalk::findings {

// The races between two sites on one array.
struct SitePair {
  Race first;  // The first that is not of equal values, if any is.
  std::set<std::string_view> hazards;
  std::uint64_t count = 0;  // Of later accesses that no other pair has counted.
  std::vector<replay::CellRef> cells;
  bool between_warps = false;
  bool between_blocks = false;
};

// The region, then the earlier and the later site.
using SitePairKey = std::tuple<unsigned, std::uint32_t, std::uint32_t>;
using SitePairs = std::map<SitePairKey, SitePair>;

std::string_view hazard_of(const Site& earlier, const Site& later);

// False where a barrier is the wrong tool, even if it would hide the race on this input: between blocks, for
// writes at one moment, and for flags and locks.
bool may_yield_to_barrier(const TracedLaunch& traced, const Race& race);

// Gives a race its kind and its words. `finding` has the two threads and, first, the cell of the later
// access. `fix` is asked only if it is an error.
void word_race(const TracedLaunch& traced, SuspectKind kind, const Site& earlier, const Site& later,
               const std::set<std::string_view>& hazards, const std::function<Message()>& fix,
               Finding& finding);

void describe_races(const TracedLaunch& traced, const SitePairs& pairs, bool is_only_unfenced,
                    Findings& findings);

}  // namespace warpwalk::findings
