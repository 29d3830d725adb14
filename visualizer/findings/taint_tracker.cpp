#include "visualizer/findings/taint_tracker.hpp"

#include "visualizer/findings/taint_walker.hpp"

namespace warpwalk::findings::taint {

void Seeds::add_race(const TracedLaunch& traced, const Race& race) {
  if (race.same_value) return;
  RacedSpan& span = raced_words.at(race.word, traced.owner(*traced.array_at(race.word), race.later.lane));
  span.first = std::min(span.first, race.earlier.tick);
  span.last = std::max(span.last, race.later.tick);
  if (traced.order.site(race.earlier.tick).kind != SiteKind::load &&
      traced.order.site(race.later.tick).kind != SiteKind::load)
    span.is_overwritten = true;
}

void Seeds::add_absent_lanes(const TracedLaunch& traced) {
  for (std::uint32_t tick = 0; tick < traced.order.tick_count(); ++tick) {
    if (traced.order.site(tick).kind != SiteKind::shuffle) continue;
    traced.order.for_each_warp(tick, {}, [&](std::uint32_t warp, const Record& record) {
      LaneMask absent = 0;
      for_each_lane(record.lanes, [&](std::uint32_t lane) {
        const LaneMask present = record.lanes & static_cast<LaneMask>(record.columns[column::mask][lane]);
        absent |= (LaneMask{1} << (record.columns[column::source_lane][lane] % warp_size)) & ~present;
      });
      if (absent != 0) shuffling_blocks.insert(traced.block_of(warp * warp_size));
    });
  }
}

Id Effects::steering(std::uint32_t site, std::uint32_t warp, LaneMask lanes) const {
  const auto found = steered.find({site, warp});
  return found != steered.end() && (found->second.lanes & lanes) != 0 ? found->second.taint : clean;
}

bool Tracker::may_miss(const std::map<unsigned, Id>& missed, unsigned region) const {
  return std::ranges::any_of(std::array{region, any_region}, [&](unsigned key) {
    return missed.contains(key) && graph.is_reported(missed.at(key));
  });
}

Effects Tracker::follow(const TracedLaunch& traced, Seeds& seeds, std::uint64_t budget) {
  const std::vector<RecordedBlock>& blocks = traced.launch.blocks;
  // Only a block in which garbage may arise need be walked.
  const bool is_anywhere = !seeds.raced_regions.empty() || !seeds.atomic_overflows.empty() ||
                           std::ranges::any_of(traced.kernel.sites, marks_memory);
  std::set<std::uint32_t> seeded = seeds.shuffling_blocks;
  for (const UnwrittenRead& read : seeds.reads) seeded.insert(traced.block_of(read.event.lane));
  if (!is_anywhere && seeded.empty() && global.empty() && traced.launch.faults.empty()) return {};
  misfed.insert(seeds.raced_regions.begin(), seeds.raced_regions.end());
  Walker walker(traced, seeds, *this);
  bool complete = true;
  for (std::uint32_t block = 0; complete && block < blocks.size(); ++block) {
    const auto may_be_here = [&](const Fault& fault) {
      return fault.count == 1 ? fault.block == blocks[block].index : fault.block <= blocks[block].index;
    };
    if (is_anywhere || seeded.contains(block) || !global.empty() ||
        std::ranges::any_of(traced.launch.faults, may_be_here))
      complete = walker.walk_block(block, budget);
  }
  Effects effects = walker.finish();
  effects.complete = complete;
  return effects;
}

}  // namespace warpwalk::findings::taint
