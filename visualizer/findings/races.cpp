#include "visualizer/findings/launch_findings.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "messages/large_runs.hpp"
#include "visualizer/findings/race_causes.hpp"

namespace warpwalk::findings {
namespace {

// Blocks that were not recorded may be what orders those that were, unless the screening saw this race too.
bool may_be_ordered_unseen(const TracedLaunch& traced, const Race& race, Acquiring acquiring) {
  return std::ranges::none_of(traced.suspects(), [&](const Suspect& suspect) {
    return is_race(suspect.kind) &&
           (suspect.kind != SuspectKind::unfenced || acquiring == Acquiring::needs_fence) &&
           region_of(suspect.address) == region_of(race.word) &&
           std::minmax(suspect.at.site, suspect.other.site) ==
               std::minmax(race.earlier_site, race.later_site);
  });
}

// For a race that the records do not show, and so has no step of its own.
Finding unrecorded_race(const TracedLaunch& traced, const Suspect& suspect) {
  const Site& later = traced.kernel.sites[suspect.at.site];
  const Site& earlier = traced.kernel.sites[suspect.other.site];
  Finding finding{
      .kind = FindingKind::race,
      .places = {later.place, earlier.place},
      .array = traced.array_at(suspect.address)->name,
      .launch = traced.number,
      .step = traced.replay.end_step(traced.number),
      .threads = {{suspect.at.block, suspect.at.thread}, {suspect.other.block, suspect.other.thread}}};
  finding.mark({suspect.address, size_of(later.scalar), finding.threads[0]});
  word_race(
      traced, suspect.kind, earlier, later, {hazard_of(earlier, later)},
      [&] {
        return msg::unrecorded_race_fix(suspect.at.block != suspect.other.block, traced.holds(suspect));
      },
      finding);
  return finding;
}

// Adds the races that the records could not show, and counts those of all blocks. The records show some
// race in each region of `raced`.
void add_screened_races(const TracedLaunch& traced, bool is_searched, const std::set<unsigned>& raced,
                        Findings& findings) {
  std::map<std::size_t, std::uint64_t> counts;
  for (const Suspect& suspect : traced.suspects()) {
    if (!is_race(suspect.kind)) continue;
    const auto found = std::ranges::find_if(findings, [&](const Finding& finding) {
      const auto has_site = [&](std::uint32_t site) {
        return std::ranges::count(finding.places, traced.kernel.sites[site].place) != 0;
      };
      return (suspect.kind != SuspectKind::race || finding.kind == FindingKind::race) &&
             region_of(finding.cells[0].address) == region_of(suspect.address) &&
             (has_site(suspect.at.site) || has_site(suspect.other.site));
    });
    const auto index = static_cast<std::size_t>(found - findings.begin());
    if (found == findings.end()) {
      // Otherwise it follows from another finding's garbage.
      if (is_searched && traced.holds(suspect) &&
          (!traced.was_screened_apart || raced.contains(region_of(suspect.address))))
        continue;
      findings.push_back(unrecorded_race(traced, suspect));
    }
    counts[index] += suspect.count;
  }
  for (const auto& [index, count] : counts) findings[index].count = std::max(findings[index].count, count);
}

bool collect(const TracedLaunch& traced, Acquiring acquiring, std::uint64_t budget,
             const std::function<bool(const Race&)>& counts, SitePairs& pairs) {
  const bool blocks_are_unknown = !traced.order.is_whole() && can_release(traced.kernel);
  std::optional<ThreadEvent> counted;
  return search_races(traced, acquiring, budget, [&](const Race& race) {
    const bool between_blocks = traced.block_of(race.earlier.lane) != traced.block_of(race.later.lane);
    if ((blocks_are_unknown && (between_blocks || traced.launch.screening) &&
         may_be_ordered_unseen(traced, race, acquiring)) ||
        !counts(race))
      return;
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
  if (traced.rules_out(SuspectKind::race)) return true;
  std::set<unsigned> raced;
  const auto note = [&](const Race& race) {
    raced.insert(region_of(race.word));
    return counts(race);
  };
  SitePairs strict;
  bool complete = collect(traced, Acquiring::needs_fence, budget, note, strict);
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
  if (!complete || !traced.order.is_whole()) add_screened_races(traced, complete, raced, findings);
  return complete || (traced.launch.screening && traced.launch.screening->has_all(SuspectKind::race));
}

}  // namespace warpwalk::findings
