// The elements of one global array that a launch's records access.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings {

// Calls visit(element, event) for each element in each access of this kind, from the last warp to the first,
// until it returns false. Returns whether it never did.
template <typename Visit>
bool for_each_element(const TracedLaunch& traced, SiteKind kind, unsigned region, Visit visit) {
  const replay::ExecutionOrder& order = traced.order;
  if (!(kind == SiteKind::load ? order.regions().read : order.regions().written).contains(region))
    return true;
  const Array& array = *traced.array_at(address_in(region));
  const std::uint64_t length = array.length();
  Record record;
  bool goes_on = true;
  const auto is_wanted = [&](std::uint32_t tick) {
    return order.site(tick).kind == kind && order.regions_at(tick).contains(region);
  };
  const auto visit_slice = [&](const replay::RecordSlice& slice) {
    const Site& site = order.site(slice.tick);
    order.read(slice, record);
    const std::uint64_t size = std::uint64_t{size_of(site.scalar)} * site.parts;
    for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
      const Address address = record.columns[column::address][lane];
      if (region_of(address) != region) return;
      const auto offset = static_cast<std::uint64_t>(offset_of(address));
      for (std::uint64_t element = offset / array.element.size;
           goes_on && element < length && element * array.element.size < offset + size; ++element)
        goes_on = visit(element, ThreadEvent{slice.tick, (slice.warp * warp_size) + lane});
    });
  };
  std::vector<std::uint32_t> ticks;
  for (std::uint32_t tick = 0; tick < order.tick_count(); ++tick) {
    if (is_wanted(tick)) ticks.push_back(tick);
  }
  for (std::uint32_t warp = order.warp_count(); goes_on && warp-- > 0;) {
    // Mostly a few of a warp's many records are wanted, and looking those up is quicker.
    if (ticks.size() * 8 <= order.history(warp).size()) {
      for (const std::uint32_t tick : ticks)
        std::ranges::for_each(order.slices(tick, {warp, warp + 1}), visit_slice);
      continue;
    }
    for (const std::uint32_t index : order.history(warp)) {
      if (is_wanted(order.slice(index).tick)) visit_slice(order.slice(index));
    }
  }
  return goes_on;
}

}  // namespace warpwalk::findings
