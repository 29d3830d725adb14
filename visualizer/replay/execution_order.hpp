// One legal order of a launch's records, in ticks of a logical clock. A tick is one site, run by all the
// lanes that are ready for it. It depends on each thread's own sequence alone, not on how the device grouped
// lanes into records.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "visualizer/replay/paths.hpp"
#include "visualizer/replay/replay.hpp"

namespace warpwalk::replay {

// The lanes of one record that run in one tick. Here warps are numbered through all of a launch's recorded
// blocks.
struct RecordSlice {
  std::uint32_t tick = 0;
  std::uint32_t warp = 0;
  std::uint32_t position = 0;  // In the warp's stream.
  LaneMask lanes = 0;
};

struct WarpRange {
  std::uint32_t first = 0;
  std::uint32_t end = no_index;
};

// The regions that a launch's records access. An atomic is in both.
struct Regions {
  std::set<unsigned> read;
  std::set<unsigned> written;

  [[nodiscard]] bool contains(unsigned region) const {
    return read.contains(region) || written.contains(region);
  }
};

struct TickSchedule {
  std::vector<std::uint32_t> sites;
  std::vector<RecordSlice> slices;               // By tick, then warp.
  std::vector<LaneMask> cut_short;               // For each warp, the lanes whose records end before they do.
  std::vector<std::set<unsigned>> site_regions;  // For each site, those that it accesses.
  std::set<std::uint32_t> conflicting_sites;     // Plain accesses that take turns.
  bool follows_recorded_order = false;           // If not, ignoring the turns gives the same ticks.
};

// Throws InputError if the records do not fit the kernel.
TickSchedule schedule_ticks(const Kernel& kernel, const Paths& paths, const Launch& launch,
                            RecordedOrder turns);

class ExecutionOrder {
 public:
  ExecutionOrder(const Trace& trace, const Launch& launch, RecordedOrder turns = RecordedOrder::kept);

  [[nodiscard]] const Paths& paths() const { return paths_; }
  [[nodiscard]] std::uint32_t tick_count() const { return static_cast<std::uint32_t>(ticks_.sites.size()); }
  [[nodiscard]] std::uint32_t site_index(std::uint32_t tick) const { return ticks_.sites[tick]; }
  [[nodiscard]] const Site& site(std::uint32_t tick) const { return kernel_->sites[ticks_.sites[tick]]; }

  [[nodiscard]] const Regions& regions() const { return regions_; }
  [[nodiscard]] const std::set<unsigned>& regions_at(std::uint32_t tick) const {
    return ticks_.site_regions[site_index(tick)];
  }
  [[nodiscard]] bool follows_recorded_order() const { return ticks_.follows_recorded_order; }
  [[nodiscard]] bool follows_conflicts() const { return !ticks_.conflicting_sites.empty(); }
  // Whether the tick's accesses take effect in their recorded order, rather than by thread.
  [[nodiscard]] bool is_in_order(std::uint32_t tick) const {
    return is_ordered(site(tick)) || ticks_.conflicting_sites.contains(site_index(tick));
  }

  // Whether every block has all its records.
  [[nodiscard]] bool is_whole() const { return whole_; }

  [[nodiscard]] std::uint32_t warp_count() const {
    return static_cast<std::uint32_t>(ticks_.cut_short.size());
  }
  [[nodiscard]] std::optional<WarpRange> warps_of(std::uint64_t block) const;  // Absent if not recorded.
  [[nodiscard]] const RecordedBlock& block_of(std::uint32_t warp) const {
    return launch_->blocks[warp / warps_per_block_];
  }
  [[nodiscard]] ThreadId thread_of(std::uint32_t warp, std::uint32_t lane) const;
  // `lane` is warp * warp_size + lane.
  [[nodiscard]] ThreadId thread_of(std::uint32_t lane) const {
    return thread_of(lane / warp_size, lane % warp_size);
  }
  [[nodiscard]] LaneMask cut_short(std::uint32_t warp) const { return ticks_.cut_short[warp]; }

  [[nodiscard]] std::span<const RecordSlice> slices(std::uint32_t tick, WarpRange warps = {}) const;

  // A warp's slices in order, as indexes for slice(): all of them, or those before a tick.
  [[nodiscard]] std::span<const std::uint32_t> history(std::uint32_t warp,
                                                       std::uint32_t end_tick = no_index) const;
  [[nodiscard]] const RecordSlice& slice(std::uint32_t index) const { return ticks_.slices[index]; }

  // The ticks that any of these warps take part in, in order.
  [[nodiscard]] std::vector<std::uint32_t> ticks_of(WarpRange warps) const;

  void read(const RecordSlice& slice, Record& record) const;

  // Calls visit(warp, record) with all that each warp does in the tick.
  template <typename Visit>
  void for_each_warp(std::uint32_t tick, WarpRange warps, Visit visit) const {
    Record record;
    for (std::span<const RecordSlice> rest = slices(tick, warps); !rest.empty();) {
      const std::uint32_t warp = rest.front().warp;
      rest = rest.subspan(read_warp(rest, record));
      visit(warp, static_cast<const Record&>(record));
    }
  }

 private:
  // Joins the leading slices that are of one warp, and returns their number.
  std::size_t read_warp(std::span<const RecordSlice> slices, Record& record) const;

  const Kernel* kernel_;
  const Launch* launch_;
  Paths paths_;
  TickSchedule ticks_;
  Regions regions_;
  std::uint32_t warps_per_block_;
  bool whole_;
  std::vector<std::uint32_t> tick_starts_;
  std::vector<std::uint32_t> history_starts_;
  std::vector<std::uint32_t> histories_;
};

using LaneTicks = std::array<std::uint32_t, warp_size>;

// For each of `lanes`, the tick of its first slice in `history`; no_index if it has none.
template <typename History>
LaneTicks first_ticks(const ExecutionOrder& order, const History& history, LaneMask lanes) {
  LaneTicks ticks;
  ticks.fill(no_index);
  for (const std::uint32_t index : history) {
    if (lanes == 0) break;
    const RecordSlice& slice = order.slice(index);
    for_each_lane(slice.lanes & lanes, [&](std::uint32_t lane) { ticks.at(lane) = slice.tick; });
    lanes &= ~slice.lanes;
  }
  return ticks;
}

// For each lane of a branch's record, the site that it goes to; for other records, the next site.
inline std::uint32_t site_after(const Site& site, const Record& record, std::uint32_t lane) {
  const bool taken = site.kind == SiteKind::branch && record.columns[column::value][lane] != 0;
  return taken ? site.target : record.site + 1;
}

}  // namespace warpwalk::replay
