// Always moves the lanes at the lowest site that can move. Lanes that must wait are parked, and cost nothing
// until what they wait for happens. Every tick uses up a record, so any trace comes to an end.
#include <algorithm>
#include <array>
#include <functional>
#include <queue>
#include <utility>

#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/record_index.hpp"

namespace warpwalk::replay {
namespace {

std::uint32_t lane_count(LaneMask lanes) { return static_cast<std::uint32_t>(std::popcount(lanes)); }

struct Group {
  std::uint32_t warp = 0;
  LaneMask lanes = 0;
  bool released = false;  // Its wait at this site is over.
};

// Some lanes, and their next outline.
struct Cursor {
  std::uint32_t outline = 0;
  LaneMask lanes = 0;
};

struct WarpState {
  // The lanes that have the same next outline as the last ones that moved. Mostly that is all of them.
  Cursor front;
  LaneMask live = 0;  // Has records left.
  LaneMask at_barrier = 0;
  LaneMask at_collective = 0;
};

struct BlockState {
  std::uint32_t live = 0;
  std::uint32_t at_barrier = 0;
};

class Scheduler {
 public:
  Scheduler(const Kernel& kernel, const Paths& paths, const Launch& launch, RecordedOrder turns)
      : kernel_(kernel),
        paths_(paths),
        launch_(launch),
        index_(index_records(kernel, launch, turns)),
        warps_(index_.warp_starts.size() - 1),
        next_(warps_.size()),
        blocks_(launch.blocks.size()),
        ready_(kernel.sites.size()),
        turn_waiters_(index_.turns.size(), no_index) {
    ticks_.cut_short.resize(warps_.size());
    ticks_.slices.reserve(index_.outlines.size());
    for (std::uint32_t warp = 0; warp < warps_.size(); ++warp) {
      const LaneMask lanes = lanes_of_warp(launch.config, warp % warps_per_block_);
      warps_[warp].live = lanes;
      block_of(warp).live += lane_count(lanes);
      send(warp, lanes, index_.warp_starts[warp], 0);
    }
  }

  TickSchedule run() && {
    while (!lowest_.empty() || wake_deferred() || break_deadlock()) {
      const std::uint32_t site = lowest_.top();
      if (!deferred_.empty() && !continues_line(site) && wake_deferred()) continue;
      lowest_.pop();
      if (kernel_.sites[site].recorded) {
        tick(site);
      } else {
        for (const Group& group : std::exchange(ready_[site], {})) enqueue(group);
      }
    }
    ticks_.site_regions = std::move(index_.site_regions);
    ticks_.conflicting_sites = std::move(index_.conflicting_sites);
    return std::move(ticks_);
  }

 private:
  BlockState& block_of(std::uint32_t warp) { return blocks_[warp / warps_per_block_]; }

  [[nodiscard]] const RecordOutline& next_of(std::uint32_t warp, std::uint32_t lane) const {
    const Cursor& front = warps_[warp].front;
    return index_.outlines[has_lane(front.lanes, lane) ? front.outline : next_[warp][lane]];
  }

  void move(std::uint32_t warp, const Cursor& to) {
    Cursor& front = warps_[warp].front;
    if (front.outline == to.outline) {
      front.lanes |= to.lanes;
      return;
    }
    for_each_lane(front.lanes & ~to.lanes, [&](std::uint32_t lane) { next_[warp][lane] = front.outline; });
    front = to;
  }

  [[nodiscard]] std::uint32_t detail_of(std::uint32_t warp, std::uint32_t lane) const {
    return index_.detail(next_of(warp, lane), lane);
  }

  // Calls visit(outline, lanes) for each record that some of `lanes` have next.
  template <typename Visit>
  void for_each_next(std::uint32_t warp, LaneMask lanes, Visit visit) {
    while (lanes != 0) {
      const Cursor front = warps_[warp].front;
      const std::uint32_t first = first_lane(lanes);
      const std::uint32_t outline = has_lane(front.lanes, first) ? front.outline : next_[warp][first];
      LaneMask same = outline == front.outline ? lanes & front.lanes : 0;
      for_each_lane(lanes & ~front.lanes & index_.outlines[outline].lanes, [&](std::uint32_t lane) {
        same |= static_cast<LaneMask>(next_[warp][lane] == outline) << lane;
      });
      lanes &= ~same;
      visit(outline, same);
    }
  }

  void enqueue_at(std::uint32_t site, const Group& group) {
    if (ready_[site].empty()) lowest_.push(site);
    ready_[site].push_back(group);
  }

  void enqueue(const Group& group) {
    for_each_next(group.warp, group.lanes, [&](std::uint32_t outline, LaneMask lanes) {
      enqueue_at(index_.outlines[outline].site, {group.warp, lanes, group.released});
    });
  }

  // Finds the next records of lanes that go on from `site`. At a backward jump they wait for the loop's body.
  void send(std::uint32_t warp, LaneMask lanes, std::uint32_t outline, std::uint32_t site) {
    const std::uint32_t stop = paths_.stop_from(site);
    const bool jumps_back = stop != no_index && !kernel_.sites[stop].recorded;
    for (; lanes != 0 && outline < index_.warp_starts[warp + 1]; ++outline) {
      const LaneMask found = lanes & index_.outlines[outline].lanes;
      if (found == 0) continue;
      move(warp, {outline, found});
      enqueue_at(jumps_back ? stop : index_.outlines[outline].site, {warp, found});
      lanes &= ~found;
    }
    if (lanes == 0) return;
    if (!paths_.ends_from(site) || fails_from(site)) ticks_.cut_short[warp] |= lanes;
    warps_[warp].live &= ~lanes;
    block_of(warp).live -= lane_count(lanes);
    release_barrier(warp / warps_per_block_, false);
    release_collectives(warp);
  }

  // A failed assert leaves by an exit of its own.
  [[nodiscard]] bool fails_from(std::uint32_t site) const {
    if (launch_.faults.empty()) return false;
    return std::ranges::count(launch_.faults, walk_unrecorded(kernel_, site, [](std::uint32_t) {}),
                              &Fault::site) != 0;
  }

  void tick(std::uint32_t site) {
    const std::vector<Group> moving = admit(site);
    if (moving.empty()) return;
    const auto number = static_cast<std::uint32_t>(ticks_.sites.size());
    ticks_.sites.push_back(site);
    const Site& here = kernel_.sites[site];
    for (const Group& group : moving) {
      for_each_next(group.warp, group.lanes, [&](std::uint32_t outline, LaneMask lanes) {
        ticks_.slices.push_back({number, group.warp, index_.outlines[outline].position, lanes});
        const LaneMask taken = here.kind == SiteKind::branch ? lanes & index_.outlines[outline].extra : 0;
        if (taken != 0) send(group.warp, taken, outline + 1, here.target);
        if (taken != lanes) send(group.warp, lanes & ~taken, outline + 1, site + 1);
      });
    }
  }

  // Parks the lanes at `site` that must wait, and returns the others, one group a warp. Arrivals release
  // parked lanes, and those at this same site join in.
  std::vector<Group> admit(std::uint32_t site) {
    const Site& here = kernel_.sites[site];
    const bool ordered = is_ordered(here) || index_.conflicting_sites.contains(site);
    std::vector<Group> moving;
    while (!ready_[site].empty()) {
      const std::vector<Group> groups = std::exchange(ready_[site], {});
      for (const Group& group : groups) {
        if (ordered) {
          take_turns(site, group, moving);
        } else if (!group.released && here.kind == SiteKind::barrier) {
          warps_[group.warp].at_barrier |= group.lanes;
          block_of(group.warp).at_barrier += lane_count(group.lanes);
          release_barrier(group.warp / warps_per_block_, false);
        } else if (!group.released && is_warp_collective(here.kind)) {
          warps_[group.warp].at_collective |= group.lanes;
          release_collectives(group.warp);
        } else {
          moving.push_back(group);
        }
      }
    }
    ticks_.follows_recorded_order = ticks_.follows_recorded_order || parked_for_turns_ > 0;
    return joined(std::move(moving));
  }

  static std::vector<Group> joined(std::vector<Group> groups) {
    if (!std::ranges::is_sorted(groups, {}, &Group::warp)) std::ranges::sort(groups, {}, &Group::warp);
    std::size_t count = 0;
    for (const Group& group : groups) {
      if (count > 0 && groups[count - 1].warp == group.warp) {
        groups[count - 1].lanes |= group.lanes;
      } else {
        groups[count++] = group;
      }
    }
    groups.resize(count);
    return groups;
  }

  void take_turns(std::uint32_t site, const Group& group, std::vector<Group>& moving) {
    LaneMask passed = 0;
    for_each_lane(group.lanes, [&](std::uint32_t lane) {
      const std::uint32_t turn = detail_of(group.warp, lane);
      if (turn != no_index && !group.released && !index_.turns.is_due(turn)) {
        turn_waiters_[turn] = (group.warp * warp_size) + lane;
        ++parked_for_turns_;
        return;
      }
      passed |= LaneMask{1} << lane;
      if (turn != no_index) index_.turns.take(turn, [&](std::uint32_t next) { release_turn(next, site); });
    });
    if (passed != 0) moving.push_back({group.warp, passed});
  }

  // The loser of a race goes on once the line that beat it is over, so that a step is not cut in two.
  void release_turn(std::uint32_t turn, std::uint32_t by_site) {
    if (turn == no_index || turn_waiters_[turn] == no_index) return;
    const std::uint32_t waiter = std::exchange(turn_waiters_[turn], no_index);
    --parked_for_turns_;
    const Group group{waiter / warp_size, LaneMask{1} << (waiter % warp_size), true};
    const std::uint32_t site = next_of(group.warp, waiter % warp_size).site;
    const bool both_ordered =
        by_site != no_index && is_ordered(kernel_.sites[by_site]) && is_ordered(kernel_.sites[site]);
    site == by_site || both_ordered ? enqueue(group) : deferred_.push_back(group);
  }

  [[nodiscard]] bool continues_line(std::uint32_t site) const {
    const std::uint32_t last = ticks_.sites.back();
    return ready_[site].empty() || (site > last && kernel_.sites[site].place == kernel_.sites[last].place);
  }

  bool wake_deferred() {
    for (const Group& group : deferred_) enqueue(group);
    return !std::exchange(deferred_, {}).empty();
  }

  bool release_barrier(std::uint32_t block, bool force) {
    BlockState& state = blocks_[block];
    if (state.at_barrier == 0 || (state.at_barrier < state.live && !force)) return false;
    state.at_barrier = 0;
    for (std::uint32_t warp = block * warps_per_block_; warp < (block + 1) * warps_per_block_; ++warp) {
      enqueue({warp, std::exchange(warps_[warp].at_barrier, 0), true});
    }
    return true;
  }

  void release_collectives(std::uint32_t warp) {
    WarpState& state = warps_[warp];
    for (LaneMask unchecked = state.at_collective; unchecked != 0;) {
      const LaneMask mask = detail_of(warp, first_lane(unchecked));
      LaneMask alike = 0;
      for_each_lane(unchecked, [&](std::uint32_t lane) {
        alike |= static_cast<LaneMask>(detail_of(warp, lane) == mask) << lane;
      });
      unchecked &= ~alike;
      if ((mask & state.live & ~alike) != 0) continue;
      state.at_collective &= ~alike;
      enqueue({warp, alike, true});
    }
  }

  // Everyone waits, yet records remain: a barrier for part of a block, masks that disagree, or a damaged
  // order. Lets the least suspect go on.
  bool break_deadlock() {
    bool released = false;
    for (std::uint32_t warp = 0; warp < warps_.size(); ++warp) {
      released = released || warps_[warp].at_collective != 0;
      enqueue({warp, std::exchange(warps_[warp].at_collective, 0), true});
    }
    if (released) return true;
    for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
      released = release_barrier(block, true) || released;
    }
    if (released) return true;
    for (std::uint32_t warp = 0; warp < warps_.size(); ++warp) {
      for_each_lane(warps_[warp].live,
                    [&](std::uint32_t lane) { release_turn(detail_of(warp, lane), no_index); });
    }
    return wake_deferred();
  }

  const Kernel& kernel_;
  const Paths& paths_;
  const Launch& launch_;
  RecordIndex index_;
  std::uint32_t warps_per_block_ = launch_.config.warps_per_block();
  std::vector<WarpState> warps_;
  std::vector<std::array<std::uint32_t, warp_size>>
      next_;  // The next outline of each lane outside the front.
  std::vector<BlockState> blocks_;
  std::vector<std::vector<Group>> ready_;  // By site.
  // Holds every site with ready lanes, and perhaps some that have since been emptied.
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> lowest_;
  std::vector<std::uint32_t> turn_waiters_;  // By turn: the lane that is parked for it.
  std::vector<Group> deferred_;
  std::uint64_t parked_for_turns_ = 0;
  TickSchedule ticks_;
};

}  // namespace

TickSchedule schedule_ticks(const Kernel& kernel, const Paths& paths, const Launch& launch,
                            RecordedOrder turns) {
  return Scheduler(kernel, paths, launch, turns).run();
}

}  // namespace warpwalk::replay
