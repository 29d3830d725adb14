#include "kernels/screening/block_screen.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/screening/actionable_sites.hpp"

namespace warpwalk::screening {
namespace {

std::uint64_t offset_in_array(const ScreenedAccess& access, std::uint32_t lane) {
  return static_cast<std::uint64_t>(offset_of(access.addresses[lane] + access.shift));
}

// The padding of a struct is copied with it, but holds nothing.
bool overlaps_a_field(const Layout& element, std::uint64_t offset, std::uint32_t size) {
  const std::uint64_t first = offset % std::max(element.size, 1U);
  return first + size > element.size || std::ranges::any_of(element.fields, [&](const Field& field) {
           return field.offset < first + size && first < field.offset + size_of(field.scalar);
         });
}

}  // namespace

BlockScreen::BlockScreen(LaunchScreen& launch, const std::array<std::uint8_t, warp_size>& turns,
                         bool runs_ahead)
    : launch_(launch),
      turns_(turns),
      runs_ahead_(runs_ahead),
      sites_(shape_.kernel.sites.size()),
      arrays_(launch.own_arrays_.size()) {}

void BlockScreen::start(std::uint64_t block) {
  block_ = static_cast<std::uint32_t>(block);
  tick_ = global_tick_ = shared_tick_ = 0;
  warp_ticks_.fill(0);
  signer_.start(block);
  for (std::uint32_t warp = 0; warp < warp_size; ++warp) behaviours_.at(warp) = warp;
  for (OwnArray& array : arrays_) {
    array.shared.clear();
    array.local_written.clear();
  }
}

BlockReport BlockScreen::finish() {
  for (const std::uint32_t site : active_) {
    report_.totals.push_back(std::exchange(sites_[site].total, {}));
    sites_[site].is_active = false;
  }
  active_.clear();
  for (const std::uint64_t behaviour : behaviours_) report_.behaviour += behaviour;
  report_.signature = signer_.finish();
  for (RaceSearch& each : launch_.searches_) each.end_block(block_);
  return std::exchange(report_, {});
}

ThreadAtSite BlockScreen::thread_at(std::uint32_t warp, LaneMask lanes, std::uint32_t site) const {
  return {block_, (warp * warp_size) + first_lane(lanes), site};
}

SiteTotal& BlockScreen::total_of(std::uint32_t site, unsigned region) {
  SiteState& state = sites_[site];
  if (state.is_active && state.total.region == region) return state.total;
  if (std::exchange(state.is_active, true)) {
    const auto same = std::ranges::find_if(report_.totals, [&](const SiteTotal& total) {
      return total.site == site && total.region == state.total.region;
    });
    same == report_.totals.end() ? report_.totals.emplace_back(state.total) : * same += state.total;
  } else {
    active_.push_back(site);
  }
  return state.total = {site, region};
}

void BlockScreen::branch(std::uint32_t warp, std::uint32_t site, LaneMask taken, LaneMask others) {
  const Bits way = mixed(site) + ((std::uint64_t{taken} << 32) | others);
  mix_in(warp, way);
  if (!launch_.picking_[site]) signer_.mix_in(warp, way);
  if (shape_.kernel.sites[site].in_library) return;
  SiteTotal& total = total_of(site, 0);
  const bool diverges = taken != 0 && others != 0;
  total.cost += {diverges ? 2U : 1U, 1};
  if (!diverges || !is_costly_split(taken, others) || total.excessive++ > 0) return;
  note_cost(thread_at(warp, taken | others, site), 0);
}

void BlockScreen::note_cost(const ThreadAtSite& at, Address address) {
  if (launch_.actionable_ != nullptr && (*launch_.actionable_)[at.site])
    report_.add({SuspectKind::cost, at, at, address});
}

void BlockScreen::shuffle(std::uint32_t warp, const LaneValues& sources) {
  Bits hash = 0;
  for (const Bits source : sources) hash = (hash * 33) + source;
  mix_in(warp, hash);
  signer_.mix_in(warp, hash);
}

void BlockScreen::fence(std::uint32_t warp, std::uint32_t site, LaneMask lanes) {
  const std::uint32_t first = (block_ * shape_.lanes_per_block) + (warp * warp_size);
  for (RaceSearch& each : launch_.searches_) {
    ++tick_;
    for_each_lane(lanes,
                  [&](std::uint32_t lane) { each.fence({tick_, first + lane}, shape_.kernel.sites[site]); });
  }
}

void BlockScreen::pass_barrier(std::uint32_t site, bool is_uneven) {
  const Site& barrier = shape_.kernel.sites[site];
  ++tick_;
  if (orders(barrier, Space::global)) global_tick_ = tick_;
  if (orders(barrier, Space::shared)) shared_tick_ = tick_;
  if (is_uneven) report_.note_behaviour(SuspectKind::uneven_barrier, {block_, 0, site}, 0);
  for (RaceSearch& each : launch_.searches_) each.pass_block_barrier(tick_, block_, barrier);
}

void BlockScreen::meet_in_warp(std::uint32_t warp, std::uint32_t site, LaneMask lanes, LaneMask mask,
                               LaneMask sources) {
  const LaneMask present = lanes_of_warp(shape_.config, warp);
  if (const LaneMask absent = ((mask & present) | sources) & ~lanes; absent != 0)
    report_.note_behaviour(SuspectKind::absent_lane, thread_at(warp, lanes, site), absent);
  if (shape_.kernel.sites[site].kind != SiteKind::warp_barrier) return;
  ++tick_;
  if ((mask & present) == present) {
    warp_ticks_.at(warp) = tick_;
  } else {
    report_.has_partial_barrier = true;
  }
  const std::uint32_t number = (block_ * shape_.warps_per_block()) + warp;
  for (RaceSearch& each : launch_.searches_) {
    each.meet_in_warp(tick_, number, mask);
    for_each_lane(lanes, [&](std::uint32_t lane) { each.leave_warp_barrier((number * warp_size) + lane); });
  }
}

void BlockScreen::atomic_result(std::uint32_t warp, std::uint32_t lane, std::uint32_t site, Address address,
                                Bits old_value, Bits new_value, Bits operand) {
  const ThreadAtSite at = thread_at(warp, LaneMask{1} << lane, site);
  if (launch_.has_floats_)
    report_.signs.note_atomic(shape_.kernel.sites[site], {at, address, old_value, new_value, operand});
  if (overflows(shape_.kernel.sites[site], old_value, new_value))
    report_.add({SuspectKind::atomic_overflow, at, at, address});
}

void BlockScreen::access(const ScreenedAccess& access) {
  const Site& site = shape_.kernel.sites[access.site];
  std::unique_ptr<AccessPattern>& pattern = sites_[access.site].pattern;
  if (!pattern) pattern = std::make_unique<AccessPattern>();
  if (launch_.searches()) ++tick_;
  const auto space_of = [&](unsigned region) {
    return region >= first_launch_region ? launch_.own_arrays_[region - first_launch_region].space
                                         : launch_.global_arrays_[region - first_device_region].space;
  };
  ScreenedAccess part = access;
  LaneMask counted = 0;
  for (LaneMask left = access.lanes; left != 0; left &= ~part.lanes) {
    const Address first = access.addresses[first_lane(left)] + access.shift;
    const unsigned region = region_of(first);
    const Space space = space_of(region);
    const auto fit = [&](LaneMask lanes) {
      part.lanes = lanes;
      pattern->fit({access.addresses, lanes, size_of(site.scalar) * site.parts, site.kind == SiteKind::load},
                   access.shift, space == Space::shared);
    };
    const auto narrow_to = [&](auto holds) {
      if (region_of(first + static_cast<Address>(pattern->lowest)) == region &&
          region_of(first + static_cast<Address>(pattern->highest)) == region)
        return;
      LaneMask lanes = 0;
      for_each_lane(left, [&](std::uint32_t lane) {
        if (holds(region_of(access.addresses[lane] + access.shift))) lanes |= LaneMask{1} << lane;
      });
      fit(lanes);
    };
    fit(left);
    // Lanes in several arrays of one memory are served together.
    if (!has_lane(counted, first_lane(left)) && (space == Space::global || space == Space::shared)) {
      narrow_to([&](unsigned other) { return space_of(other) == space; });
      count(part, first, *pattern);
      counted |= part.lanes;
    }
    narrow_to([&](unsigned other) { return other == region; });
    if (region >= first_launch_region) mix_in(access.warp, first + pattern->hash);
    if (launch_.plan_.used_bytes != nullptr && region < first_launch_region)
      report_.used_bytes.add(site, first, *pattern);
    survey(part, first, *pattern);
    if (space == Space::local) {
      access_local(part, region);
    } else if (space != Space::constant) {
      access_one_array(part, first, *pattern);
    }
  }
}

void BlockScreen::survey(const ScreenedAccess& access, Address first, const AccessPattern& pattern) {
  const bool is_picking = launch_.picking_[access.site];
  const unsigned region = region_of(first);
  if (region >= first_launch_region) {
    if (!is_picking) signer_.mix_in(access.warp, first + pattern.hash);
    return;
  }
  const Site& site = shape_.kernel.sites[access.site];
  if (is_picking && site.kind == SiteKind::load) return;
  signer_.access_global(access.warp,
                        {access.site, region, site.kind != SiteKind::load,
                         static_cast<std::uint64_t>(offset_of(first) + pattern.lowest),
                         static_cast<std::uint64_t>(offset_of(first) + pattern.highest) +
                             (std::uint64_t{size_of(site.scalar)} * site.parts)},
                        pattern.hash);
  if (site.kind != SiteKind::store || !launch_.has_floats_) return;
  for (std::uint32_t part = 0; part < site.parts; ++part)
    report_.signs.note_store(site, {block_, 0, access.site}, access.lanes, *access.parts.at(part));
}

void BlockScreen::count(const ScreenedAccess& access, Address first, const AccessPattern& pattern) {
  SiteTotal& total = total_of(access.site, region_of(first));
  total.cost += pattern.cost;
  bool is_first_excess = pattern.is_excessive && total.excessive++ == 0;
  if (shape_.kernel.sites[access.site].kind == SiteKind::atomic) {
    total.turns += pattern.turns;
    is_first_excess = (pattern.turns.actual > 1 && total.contended++ == 0) || is_first_excess;
  }
  if (is_first_excess) note_cost(thread_at(access.warp, access.lanes, access.site), first);
}

void BlockScreen::describe(const ScreenedAccess& access, unsigned region, std::uint32_t part,
                           const AccessPattern& pattern, ShadowAccess& shadowed) const {
  const Site& site = shape_.kernel.sites[access.site];
  const bool is_shared = region >= first_launch_region;
  const Touch touch = touch_of(site);
  const std::uint32_t block_first = block_ * shape_.lanes_per_block;
  shadowed.who = {.site = access.site,
                  .touch = touch,
                  .atomics_conflict = touch == Touch::atomic && launch_.has_block_scope_,
                  .first_lane = block_first + (access.warp * warp_size),
                  .block_first_lane = block_first,
                  .lanes_per_block = shape_.lanes_per_block,
                  .tick = tick_,
                  .block_tick = is_shared ? shared_tick_ : global_tick_,
                  .warp_tick = warp_ticks_[access.warp]};
  shadowed.start = address_in(region);
  shadowed.size = size_of(site.scalar);
  shadowed.lanes = touch == Touch::store ? access.lanes : pattern.distinct;
  shadowed.unwritten = 0;
  shadowed.partners = pattern.partners;
  const Address past_start = access.shift + (Address{part} * shadowed.size) - shadowed.start;
  for (std::uint32_t lane = 0; lane < warp_size; ++lane)
    shadowed.offsets[lane] = access.addresses[lane] + past_start;
  if (touch == Touch::store) shadowed.values = *access.parts.at(part);
}

void BlockScreen::access_one_array(const ScreenedAccess& access, Address first,
                                   const AccessPattern& pattern) {
  const Site& site = shape_.kernel.sites[access.site];
  const unsigned region = region_of(first);
  const std::uint32_t size = size_of(site.scalar);
  const std::uint32_t parts = site.kind == SiteKind::atomic ? 1 : site.parts;
  SiteTotal& total = total_of(access.site, region);
  const auto lowest = static_cast<std::uint64_t>(offset_of(first) + pattern.lowest);
  total.first = std::min(total.first, lowest);
  total.end = std::max(total.end, static_cast<std::uint64_t>(offset_of(first) + pattern.highest) +
                                      (std::uint64_t{size} * parts));
  if (launch_.searches()) search(access, region);
  const bool reads = site.kind != SiteKind::store;

  if (region >= first_launch_region) {
    ShadowAccess shadowed;
    for (std::uint32_t part = 0; part < parts; ++part) {
      describe(access, region, part, pattern, shadowed);
      const LaneMask untouched =
          launch_.apply(shadowed, arrays_[region - first_launch_region].shared, report_);
      if (untouched != 0 && reads)
        note_unwritten(access, launch_.own_arrays_[region - first_launch_region], untouched, part);
    }
    return;
  }

  const std::span<const std::uint8_t> written = launch_.global_arrays_[region - first_device_region].written;
  const bool is_followed = touch_of(site) != Touch::load || launch_.follows_loads(region);
  for (std::uint32_t part = 0; part < parts; ++part) {
    LaneMask unwritten = 0;
    for_each_lane(reads && !written.empty() ? pattern.distinct : 0, [&](std::uint32_t lane) {
      const std::span bytes =
          written.subspan(offset_in_array(access, lane) + (std::uint64_t{part} * size), size);
      if (std::ranges::find(bytes, 0) != bytes.end()) unwritten |= LaneMask{1} << lane;
    });
    if (!is_followed && unwritten == 0) continue;
    describe(access, region, part, pattern, report_.pending.emplace_back());
    report_.pending.back().unwritten = unwritten;
  }
  if (!runs_ahead_ && !report_.pending.empty()) launch_.catch_up(report_);
}

void BlockScreen::note_unwritten(const ScreenedAccess& access, const Array& array, LaneMask lanes,
                                 std::uint32_t part) {
  const std::uint32_t size = size_of(shape_.kernel.sites[access.site].scalar);
  for_each_lane(lanes, [&](std::uint32_t lane) {
    if (!overlaps_a_field(array.element, offset_in_array(access, lane) + (std::uint64_t{part} * size), size))
      lanes &= ~(LaneMask{1} << lane);
  });
  if (lanes != 0 && !array.name.empty())
    report_.note_behaviour(SuspectKind::unwritten_read, thread_at(access.warp, lanes, access.site), lanes);
}

void BlockScreen::access_local(const ScreenedAccess& access, unsigned region) {
  const Array& array = launch_.own_arrays_[region - first_launch_region];
  if (array.name.empty()) return;
  std::vector<LaneMask>& all_written = arrays_[region - first_launch_region].local_written;
  all_written.resize(array.size * shape_.warps_per_block());
  const Site& site = shape_.kernel.sites[access.site];
  const std::uint32_t size = size_of(site.scalar);
  // Nearly always all lanes have one index.
  const bool is_uniform = std::has_single_bit(sites_[access.site].pattern->distinct);
  for (LaneMask left = access.lanes; left != 0;) {
    const LaneMask lanes = is_uniform ? left : left & (0 - left);
    left &= ~lanes;
    LaneMask* written = &all_written[(access.warp * array.size) + offset_in_array(access, first_lane(lanes))];
    for (std::uint32_t part = 0; part < site.parts; ++part) {
      LaneMask missing = 0;
      for (std::uint32_t byte = 0; byte < size; ++byte, ++written) {
        missing |= lanes & ~*written;
        if (site.kind != SiteKind::load) *written |= lanes;
      }
      if (missing != 0 && site.kind != SiteKind::store) note_unwritten(access, array, missing, part);
    }
  }
}

void BlockScreen::search(const ScreenedAccess& access, unsigned region) {
  const Site& site = shape_.kernel.sites[access.site];
  const bool is_judged = launch_.plan_.searched.contains(region);
  if (!is_judged && site.ordering == Ordering::plain) return;
  const std::uint32_t first = (block_ * shape_.lanes_per_block) + (access.warp * warp_size);
  const std::uint32_t size = size_of(site.scalar);
  for (const std::uint32_t lane : turns_) {
    if (!has_lane(access.lanes, lane)) continue;
    for (std::uint32_t part = 0; part < (site.kind == SiteKind::atomic ? 1U : site.parts); ++part) {
      const ScalarAccess scalar{
          {tick_, first + lane},
          access.site,
          access.addresses[lane] + access.shift + (Address{part} * size),
          site.kind == SiteKind::store ? truncate((*access.parts.at(part))[lane], size) : 0};
      for (RaceSearch& each : launch_.searches_) {
        each.pass_on(scalar);
        if (is_judged) each.judge(scalar);
      }
    }
  }
  launch_.stop_searches_over_budget();
}

}  // namespace warpwalk::screening
