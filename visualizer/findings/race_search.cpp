#include "visualizer/findings/race_search.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "visualizer/replay/accesses.hpp"

namespace warpwalk::findings {
namespace {

class RecordFeeder {
 public:
  RecordFeeder(const TracedLaunch& traced, screening::RaceSearch& search)
      : traced_(traced), search_(search), waiting_(traced.order.warp_count()) {}

  bool run() {
    for (std::uint32_t tick = 0; tick < traced_.order.tick_count(); ++tick) {
      const Site& site = traced_.order.site(tick);
      if (site.kind == SiteKind::barrier) pass_block_barriers(tick);
      if (site.kind == SiteKind::warp_barrier || site.kind == SiteKind::fence) synchronise_lanes(tick);
      if (search_.is_over_budget() || !feed_accesses(tick)) return false;
    }
    return true;
  }

 private:
  // Threads may wait at different sites, and so pass in different ticks. The first to pass stands for all.
  struct Waiting {
    LaneMask at_block_barrier = 0;
    LaneMask at_warp_barrier = 0;
  };

  void pass_block_barriers(std::uint32_t tick) {
    const std::uint32_t warps = traced_.launch.config.warps_per_block();
    for (const replay::RecordSlice& slice : traced_.order.slices(tick)) {
      if ((slice.lanes & ~waiting_[slice.warp].at_block_barrier) != 0 && !search_.is_over_budget()) {
        const std::uint32_t block = slice.warp / warps;
        for (std::uint32_t k = 0; k < warps; ++k)
          waiting_[(block * warps) + k].at_block_barrier = ~LaneMask{0};
        search_.pass_block_barrier(tick, block, traced_.order.site(tick));
      }
      waiting_[slice.warp].at_block_barrier &= ~slice.lanes;
    }
  }

  void synchronise_lanes(std::uint32_t tick) {
    const Site& site = traced_.order.site(tick);
    traced_.order.for_each_warp(tick, {}, [&](std::uint32_t warp, const Record& record) {
      if (search_.is_over_budget()) return;
      LaneMask& waiting = waiting_[warp].at_warp_barrier;
      for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
        if (site.kind == SiteKind::fence) return search_.fence({tick, (warp * warp_size) + lane}, site);
        if (!has_lane(waiting, lane)) {
          const auto mask = static_cast<LaneMask>(record.columns[column::mask][lane]);
          waiting |= mask;
          search_.meet_in_warp(tick, warp, mask);
        }
        waiting &= ~(LaneMask{1} << lane);
        search_.leave_warp_barrier((warp * warp_size) + lane);
      });
    });
  }

  bool feed_accesses(std::uint32_t tick) {
    const std::set<unsigned>& written = traced_.order.regions().written;
    const auto is_written = [&](unsigned each) { return written.contains(each); };
    if (std::ranges::none_of(traced_.order.regions_at(tick), is_written)) return true;
    bool goes_on = true;
    std::uint32_t judged = 0;
    unsigned region = 0;
    const Array* array = nullptr;
    replay::for_each_access(traced_.order, tick, {}, [&](const replay::LaneAccess& each) {
      if (region_of(each.address) != region) {
        region = region_of(each.address);
        array = is_written(region) ? traced_.array_at(each.address) : nullptr;
      }
      if (!goes_on || array == nullptr || array->space == Space::local || each.skipped) return;
      const screening::ScalarAccess access{{tick, (each.warp * warp_size) + each.lane},
                                           traced_.order.site_index(tick),
                                           each.address,
                                           each.bits};
      search_.pass_on(access);
      search_.judge(access);
      if (++judged % warp_size == 0) goes_on = !search_.is_over_budget();  // One tick may hold millions.
    });
    return goes_on;
  }

  const TracedLaunch& traced_;
  screening::RaceSearch& search_;
  std::vector<Waiting> waiting_;
};

}  // namespace

bool search_races(const TracedLaunch& traced, Acquiring acquiring, std::uint64_t budget,
                  const std::function<void(const Race&)>& report) {
  const screening::LaunchShape shape{traced.kernel, traced.launch.config,
                                     static_cast<std::uint32_t>(traced.launch.blocks.size())};
  screening::RaceSearch search(shape, acquiring, budget, report);
  return RecordFeeder(traced, search).run();
}

}  // namespace warpwalk::findings
