#include "visualizer/replay/cell_index.hpp"

#include "visualizer/replay/accesses.hpp"

namespace warpwalk::replay {
namespace {

// A thread's local memory is far smaller than this.
constexpr int local_bits = 24;

template <typename Entry>
void sort_by_cell(std::vector<Entry>& entries) {
  if (!std::ranges::is_sorted(entries, {}, &Entry::cell)) std::ranges::stable_sort(entries, {}, &Entry::cell);
  entries.shrink_to_fit();
}

}  // namespace

Address cell_key(const Array& array, Address field, std::uint32_t thread) {
  return array.space == Space::local ? field + (Address{thread} << local_bits) : field;
}

CellIndex::CellIndex(const Replay& replay, std::uint32_t launch, Arrays arrays, WarpRange warps) {
  const ExecutionOrder& order = replay.order(launch);
  const Launch& run = replay.launch(launch);
  const auto add_tick = [&](std::uint32_t tick) {
    const Site& site = order.site(tick);
    const std::uint32_t size = size_of(site.scalar);
    for_each_access(order, tick, warps, [&](const LaneAccess& access) {
      const unsigned region = region_of(access.address);
      if (access.skipped || (region >= first_launch_region) != (arrays == Arrays::block)) return;
      const Array* array = find_array(replay.trace(), run, access.address);
      if (array == nullptr || array->name.empty()) return;
      const std::uint32_t lane = (access.warp * warp_size) + access.lane;
      const std::int64_t offset = offset_of(access.address);
      for_each_field(*array, offset, size, [&](std::int64_t start, const Field& field) {
        const Address cell = cell_key(*array, address_in(region, start), lane - (warps.first * warp_size));
        if (site.kind != SiteKind::store) reads_.push_back({cell, tick, lane});
        if (site.kind == SiteKind::load) return;
        const Bits mask = truncate(realign(truncate(~Bits{0}, size), offset, start), size_of(field.scalar));
        writes_.push_back({cell, tick, lane, realign(access.bits, offset, start) & mask, mask});
      });
    });
  };
  if (arrays == Arrays::device) {
    for (std::uint32_t tick = 0; tick < order.tick_count(); ++tick) add_tick(tick);
  } else {
    for (const std::uint32_t tick : order.ticks_of(warps)) add_tick(tick);
  }
  sort_by_cell(reads_);
  sort_by_cell(writes_);
}

}  // namespace warpwalk::replay
