#include "visualizer/replay/execution_order.hpp"

#include <algorithm>
#include <numeric>

namespace warpwalk::replay {

ExecutionOrder::ExecutionOrder(const Trace& trace, const Launch& launch, RecordedOrder turns)
    : kernel_(&trace.kernels.at(launch.kernel)),
      launch_(&launch),
      paths_(*kernel_),
      ticks_(schedule_ticks(*kernel_, paths_, launch, turns)),
      warps_per_block_(launch.config.warps_per_block()),
      whole_(is_recorded_whole(launch)),
      tick_starts_(ticks_.sites.size() + 1),
      history_starts_(ticks_.cut_short.size() + 1),
      histories_(ticks_.slices.size()) {
  for (std::size_t site = 0; site < ticks_.site_regions.size(); ++site) {
    const std::set<unsigned>& regions = ticks_.site_regions[site];
    if (kernel_->sites[site].kind != SiteKind::store) regions_.read.insert(regions.begin(), regions.end());
    if (kernel_->sites[site].kind != SiteKind::load) regions_.written.insert(regions.begin(), regions.end());
  }
  for (const RecordSlice& slice : ticks_.slices) {
    ++tick_starts_[slice.tick + 1];
    ++history_starts_[slice.warp + 1];
  }
  std::partial_sum(tick_starts_.begin(), tick_starts_.end(), tick_starts_.begin());
  std::partial_sum(history_starts_.begin(), history_starts_.end(), history_starts_.begin());
  std::vector<std::uint32_t> next = history_starts_;
  for (std::uint32_t k = 0; k < ticks_.slices.size(); ++k) histories_[next[ticks_.slices[k].warp]++] = k;
}

std::optional<WarpRange> ExecutionOrder::warps_of(std::uint64_t block) const {
  const auto found = std::ranges::lower_bound(launch_->blocks, block, {}, &RecordedBlock::index);
  if (found == launch_->blocks.end() || found->index != block) return std::nullopt;
  const auto first = static_cast<std::uint32_t>(found - launch_->blocks.begin()) * warps_per_block_;
  return WarpRange{first, first + warps_per_block_};
}

ThreadId ExecutionOrder::thread_of(std::uint32_t warp, std::uint32_t lane) const {
  return {block_of(warp).index, (warp % warps_per_block_ * warp_size) + lane};
}

std::span<const RecordSlice> ExecutionOrder::slices(std::uint32_t tick, WarpRange warps) const {
  const auto end = ticks_.slices.begin() + tick_starts_[tick + 1];
  const auto first = std::ranges::lower_bound(ticks_.slices.begin() + tick_starts_[tick], end, warps.first,
                                              {}, &RecordSlice::warp);
  return {first, std::ranges::lower_bound(first, end, warps.end, {}, &RecordSlice::warp)};
}

std::span<const std::uint32_t> ExecutionOrder::history(std::uint32_t warp, std::uint32_t end_tick) const {
  const auto first = histories_.begin() + history_starts_[warp];
  const auto end = histories_.begin() + history_starts_[warp + 1];
  return {first, std::lower_bound(first, end, tick_starts_[std::min(end_tick, tick_count())])};
}

std::vector<std::uint32_t> ExecutionOrder::ticks_of(WarpRange warps) const {
  std::vector<std::uint32_t> ticks;
  for (std::uint32_t warp = warps.first; warp < std::min(warps.end, warp_count()); ++warp) {
    for (const std::uint32_t index : history(warp)) ticks.push_back(slice(index).tick);
  }
  std::ranges::sort(ticks);
  ticks.erase(std::ranges::unique(ticks).begin(), ticks.end());
  return ticks;
}

void ExecutionOrder::read(const RecordSlice& slice, Record& record) const {
  RecordReader(block_of(slice.warp).warps[slice.warp % warps_per_block_], slice.position).next(record);
  record.lanes = slice.lanes;
  record.skipped &= slice.lanes;
}

std::size_t ExecutionOrder::read_warp(std::span<const RecordSlice> slices, Record& record) const {
  read(slices.front(), record);
  std::size_t count = 1;
  for (; count < slices.size() && slices[count].warp == slices.front().warp; ++count) {
    Record more;
    read(slices[count], more);
    record.lanes |= more.lanes;
    record.skipped |= more.skipped;
    for (std::size_t k = 0; k < record.column_count; ++k) {
      for_each_lane(more.lanes,
                    [&](std::uint32_t lane) { record.columns.at(k)[lane] = more.columns.at(k)[lane]; });
    }
  }
  return count;
}

}  // namespace warpwalk::replay
