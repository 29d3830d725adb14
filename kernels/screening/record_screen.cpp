#include "kernels/screening/record_screen.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "kernels/base/error.hpp"

namespace warpwalk::screening {
namespace {

// Of one warp. Past it, the lanes that are ahead go on alone.
constexpr std::size_t most_held_records = 1024;

constexpr std::array<std::uint8_t, warp_size> rising_lanes = [] {
  std::array<std::uint8_t, warp_size> lanes{};
  std::iota(lanes.begin(), lanes.end(), 0);
  return lanes;
}();

std::uint32_t threads_in(LaneMask lanes) { return static_cast<std::uint32_t>(std::popcount(lanes)); }

template <typename Holds>
LaneMask lanes_for_which(LaneMask lanes, Holds holds) {
  LaneMask found = 0;
  for_each_lane(lanes, [&](std::uint32_t lane) { found |= LaneMask{holds(lane)} << lane; });
  return found;
}

}  // namespace

bool is_screened(const Site& site) {
  return site.recorded && site.kind != SiteKind::set && site.kind != SiteKind::print;
}

std::vector<std::uint32_t> next_stops(const Kernel& kernel) {
  const std::vector<Site>& sites = kernel.sites;
  std::vector<std::uint32_t> stops(sites.size() + 1, no_index);
  for (auto k = static_cast<std::uint32_t>(sites.size()); k-- > 0;) {
    const Site& site = sites[k];
    if (site.kind == SiteKind::jump) {
      stops[k] = site.target > k ? stops[site.target] : k;
    } else if (site.kind != SiteKind::exit) {
      stops[k] = is_screened(site) ? k : stops[k + 1];
    }
  }
  return stops;
}

RecordScreen::RecordScreen(LaunchScreen& launch, const LaunchShape& shape,
                           const std::vector<std::uint32_t>& stops)
    : shape_(shape),
      stops_(stops),
      regroups_(!launch.searches()),
      screen_(launch, rising_lanes, regroups_),
      warps_(shape.warps_per_block()) {}

void RecordScreen::start(std::uint64_t block) {
  screen_.start(block);
  living_ = static_cast<std::uint32_t>(shape_.config.block.count());
  for (std::uint32_t number = 0; number < warps_.size(); ++number) {
    Warp& warp = warps_[number];
    warp.live = lanes_of_warp(shape_.config, number);
    move(warp, 0, warp.live);
    close_loops(warp);
  }
}

void RecordScreen::take(std::uint32_t number, const Record& record) {
  Warp& warp = warps_[number];
  const bool is_next = !warp.ready.empty() && warp.ready.front().at == record.site &&
                       warp.ready.front().lanes == record.lanes && (warp.held_lanes & record.lanes) == 0;
  if (is_next || !regroups_) {
    pass(number, record);
  } else {
    warp.held.push_back({record.site,
                         record.lanes,
                         record.skipped,
                         {record.columns.begin(), record.columns.begin() + record.column_count}});
    warp.held_lanes |= record.lanes;
  }
  while (!warp.held.empty()) {
    if (!warp.ready.empty() && (warp.ready.front().lanes & ~warp.held_lanes) == 0) {
      release(number, warp.ready.front());
    } else if (warp.held.size() > most_held_records) {
      screen_.leave_lockstep();
      release(number, {warp.held.front().site, warp.held.front().lanes});
    } else {
      return;
    }
  }
}

// Passes the first held record of each of these lanes, as one.
void RecordScreen::release(std::uint32_t number, Group group) {
  Warp& warp = warps_[number];
  Record joint{.site = group.at, .lanes = group.lanes};
  warp.held_lanes = 0;
  for (HeldRecord& held : warp.held) {
    if (const LaneMask part = held.lanes & group.lanes; part != 0) {
      require(held.site == group.at, "a thread's records do not follow its kernel");
      joint.skipped |= held.skipped & part;
      for (std::size_t k = 0; k < held.columns.size(); ++k)
        for_each_lane(part, [&](std::uint32_t lane) { joint.columns.at(k)[lane] = held.columns[k][lane]; });
      group.lanes &= ~part;
      held.lanes &= ~part;
    }
    warp.held_lanes |= held.lanes;
  }
  std::erase_if(warp.held, [](const HeldRecord& held) { return held.lanes == 0; });
  pass(number, joint);
}

void RecordScreen::pass(std::uint32_t number, const Record& record) {
  Warp& warp = warps_[number];
  for (Group& group : warp.ready) group.lanes &= ~record.lanes;
  std::erase_if(warp.ready, [](const Group& group) { return group.lanes == 0; });
  const Site& site = sites_[record.site];
  LaneMask onward = record.lanes;
  if (is_access(site.kind)) {
    access(number, record);
  } else if (site.kind == SiteKind::branch) {
    const LaneMask taken = lanes_for_which(
        record.lanes, [&](std::uint32_t lane) { return record.columns[column::value][lane] != 0; });
    onward &= ~taken;
    screen_.branch(number, record.site, taken, onward);
    move(warp, site.target, taken);
  } else if (site.kind == SiteKind::fence) {
    screen_.fence(number, record.site, record.lanes);
  } else if (site.kind == SiteKind::barrier) {
    warp.at_barrier.push_back({record.site, std::exchange(onward, 0)});
    at_barrier_ += threads_in(record.lanes);
  } else {
    wait_at_collective(warp, record);
    onward = record.skipped;
  }
  move(warp, record.site + 1, onward);
  pass_collectives(number);
  close_loops(warp);
  if (at_barrier_ == living_ && living_ > 0) pass_barrier();
}

void RecordScreen::access(std::uint32_t number, const Record& record) {
  const Site& site = sites_[record.site];
  const LaneValues& addresses = record.columns[column::address];
  ScreenedAccess access{number, record.site, record.lanes & ~record.skipped, addresses};
  if (access.lanes == 0) return;
  for (std::size_t k = 0; site.kind == SiteKind::store && k < site.parts; ++k)
    access.parts.at(k) = &record.columns.at(column::first_part + k);
  screen_.access(access);
  for_each_lane(site.kind == SiteKind::atomic ? access.lanes : 0, [&](std::uint32_t lane) {
    screen_.atomic_result(number, lane, record.site, addresses[lane], record.columns[column::old_value][lane],
                          record.columns[column::new_value][lane], record.columns[column::operand][lane]);
  });
}

void RecordScreen::wait_at_collective(Warp& warp, const Record& record) {
  const bool shuffles = sites_[record.site].kind == SiteKind::shuffle;
  warp.at_collective |= record.lanes & ~record.skipped;
  for_each_lane(record.lanes, [&](std::uint32_t lane) {
    warp.sites[lane] = record.site;
    warp.masks[lane] = static_cast<LaneMask>(record.columns[column::mask][lane]);
    warp.sources[lane] =
        static_cast<std::uint8_t>(shuffles ? record.columns[column::source_lane][lane] : lane);
  });
}

void RecordScreen::pass_collectives(std::uint32_t number) {
  Warp& warp = warps_[number];
  for (LaneMask unchecked = warp.at_collective; unchecked != 0;) {
    const auto first = first_lane(unchecked);
    const LaneMask mask = warp.masks[first];
    const LaneMask present =
        lanes_for_which(unchecked, [&](std::uint32_t lane) { return warp.masks[lane] == mask; });
    unchecked &= ~present;
    if (present != (mask & warp.live)) continue;
    LaneValues sources{};
    LaneMask read = 0;
    for_each_lane(present, [&](std::uint32_t lane) {
      sources[lane] = warp.sources[lane];
      read |= LaneMask{1} << warp.sources[lane];
    });
    screen_.shuffle(number, sources);
    screen_.meet_in_warp(number, warp.sites[first], present, mask, read);
    warp.at_collective &= ~present;
    for (LaneMask left = present; left != 0;) {
      const std::uint32_t site = warp.sites[first_lane(left)];
      const LaneMask here =
          lanes_for_which(left, [&](std::uint32_t lane) { return warp.sites[lane] == site; });
      move(warp, site + 1, here);
      left &= ~here;
    }
    // Those that have now ended may be all that others waited for.
    unchecked = warp.at_collective;
  }
}

void RecordScreen::pass_barrier() {
  std::uint32_t lowest = no_index;
  std::uint32_t highest = 0;
  const bool lacks_threads = std::exchange(at_barrier_, 0) != shape_.config.block.count();
  for (Warp& warp : warps_) {
    for (const Group& group : warp.at_barrier) {
      lowest = std::min(lowest, group.at);
      highest = std::max(highest, group.at);
      move(warp, group.at + 1, group.lanes);
    }
    warp.at_barrier.clear();
    close_loops(warp);
  }
  screen_.pass_barrier(lowest, lowest != highest || lacks_threads);
}

void RecordScreen::move(Warp& warp, std::uint32_t site, LaneMask lanes) {
  if (lanes == 0) return;
  const std::uint32_t at = stops_[site];
  if (at == no_index) {
    warp.live &= ~lanes;
    living_ -= threads_in(lanes);
    return;
  }
  const auto place = std::ranges::lower_bound(warp.ready, at, {}, &Group::at);
  if (place != warp.ready.end() && place->at == at) {
    place->lanes |= lanes;
  } else {
    warp.ready.insert(place, {at, lanes});
  }
}

// Lanes wait at the end of a loop for those that are still in its body.
void RecordScreen::close_loops(Warp& warp) {
  // A loop that records nothing never ends.
  for (std::size_t jumps = 0; jumps < sites_.size() && !warp.ready.empty(); ++jumps) {
    const Group first = warp.ready.front();
    if (sites_[first.at].kind != SiteKind::jump) return;
    warp.ready.erase(warp.ready.begin());
    move(warp, sites_[first.at].target, first.lanes);
  }
}

}  // namespace warpwalk::screening
