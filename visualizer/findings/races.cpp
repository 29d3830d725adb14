#include "visualizer/findings/launch_findings.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "visualizer/findings/race_causes.hpp"

namespace warpwalk::findings {
namespace {

bool collect(const TracedLaunch& traced, Acquiring acquiring, std::uint64_t budget,
             const std::function<bool(const Race&)>& counts, SitePairs& pairs) {
  // Blocks that were not recorded may be what orders those that were.
  const bool blocks_are_unknown = !traced.order.is_whole() && can_release(traced.kernel);
  std::optional<ThreadEvent> counted;
  return search_races(traced, acquiring, budget, [&](const Race& race) {
    const bool between_blocks = traced.block_of(race.earlier.lane) != traced.block_of(race.later.lane);
    if ((between_blocks && blocks_are_unknown) || !counts(race)) return;
    const Site& later = traced.order.site(race.later.tick);
    SitePair& pair = pairs[{region_of(race.word), traced.order.site_index(race.earlier.tick),
                            traced.order.site_index(race.later.tick)}];
    if (pair.hazards.empty() || (pair.first.same_value && !race.same_value)) pair.first = race;
    pair.hazards.insert(hazard_of(traced.order.site(race.earlier.tick), later));
    pair.between_blocks = pair.between_blocks || between_blocks;
    pair.between_warps = pair.between_warps || race.earlier.lane / warp_size != race.later.lane / warp_size;
    if (std::exchange(counted, race.later) == race.later) return;
    ++pair.count;
    const replay::CellRef cell{race.address, size_of(later.scalar), traced.order.thread_of(race.later.lane)};
    if (pair.cells.size() < most_marked_cells) pair.cells.push_back(cell);
  });
}

}  // namespace

bool find_races(const TracedLaunch& traced, std::uint64_t budget, Findings& findings,
                const std::function<bool(const Race&)>& counts) {
  SitePairs strict;
  bool complete = collect(traced, Acquiring::needs_fence, budget, counts, strict);
  SitePairs real;
  if (!strict.empty() && can_release(traced.kernel)) {
    complete = collect(traced, Acquiring::by_any_update, budget, counts, real) && complete;
    std::erase_if(strict, [&](const auto& pair) {
      return !complete || std::ranges::any_of(real, [&](const auto& other) {
        return std::get<0>(other.first) == std::get<0>(pair.first);
      });
    });
    describe_races(traced, strict, true, findings);
  } else {
    real = std::move(strict);
  }
  describe_races(traced, real, false, findings);
  return complete;
}

}  // namespace warpwalk::findings
