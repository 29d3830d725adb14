// The accesses of a tick, one scalar at a time and in the order in which they take effect.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::replay {

struct LaneAccess {
  Address address = 0;
  Bits bits = 0;  // For an atomic, the new value.
  Bits old_bits = 0;
  Bits operand = 0;
  Bits order = 0;
  std::uint32_t warp = 0;
  std::uint8_t lane = 0;
  std::uint8_t part = 0;
  bool skipped = false;
};

// Does nothing for a tick that is no access.
template <typename Visit>
void for_each_access(const ExecutionOrder& order, std::uint32_t tick, WarpRange warps, Visit visit) {
  const Site& site = order.site(tick);
  if (!is_access(site.kind)) return;
  const bool ordered = order.is_in_order(tick);
  const bool atomic = site.kind == SiteKind::atomic;
  const std::uint32_t size = size_of(site.scalar);
  std::vector<LaneAccess> held;
  order.for_each_warp(tick, warps, [&](std::uint32_t warp, const Record& record) {
    for_each_lane(record.lanes, [&](std::uint32_t lane) {
      LaneAccess access{.address = record.columns[column::address][lane],
                        .old_bits = atomic ? truncate(record.columns[column::old_value][lane], size) : 0,
                        .operand = atomic ? truncate(record.columns[column::operand][lane], size) : 0,
                        .order = ordered ? record.columns[record.column_count - 1][lane] : 0,
                        .warp = warp,
                        .lane = static_cast<std::uint8_t>(lane),
                        .skipped = has_lane(record.skipped, lane)};
      for (; access.part < (atomic ? 1 : site.parts); ++access.part, access.address += size) {
        access.bits = truncate(
            record.columns[atomic ? column::new_value : column::first_part + access.part][lane], size);
        if (ordered) {
          held.push_back(access);
        } else {
          visit(static_cast<const LaneAccess&>(access));
        }
      }
    });
  });
  std::ranges::stable_sort(held, {}, &LaneAccess::order);
  for (const LaneAccess& access : held) visit(access);
}

}  // namespace warpwalk::replay
