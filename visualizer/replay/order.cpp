#include "visualizer/replay/order.hpp"

#include <algorithm>
#include <numeric>

namespace warpwalk {

Order::Order(const Trace& trace, const Launch& launch, Turns turns)
    : kernel_(&trace.kernels.at(launch.kernel)),
      launch_(&launch),
      paths_(*kernel_),
      beats_(schedule_beats(*kernel_, paths_, launch, turns)),
      warps_per_block_(launch.config.warps_per_block()),
      whole_(launch.blocks.size() == launch.config.grid.count() &&
             std::ranges::all_of(launch.blocks, &RecordedBlock::complete)),
      beat_starts_(beats_.sites.size() + 1),
      history_starts_(beats_.cut_short.size() + 1),
      histories_(beats_.pieces.size()) {
  for (std::size_t site = 0; site < beats_.site_regions.size(); ++site) {
    const std::set<unsigned>& regions = beats_.site_regions[site];
    if (kernel_->sites[site].kind != SiteKind::store) regions_.read.insert(regions.begin(), regions.end());
    if (kernel_->sites[site].kind != SiteKind::load) regions_.written.insert(regions.begin(), regions.end());
  }
  for (const Piece& piece : beats_.pieces) {
    ++beat_starts_[piece.beat + 1];
    ++history_starts_[piece.warp + 1];
  }
  std::partial_sum(beat_starts_.begin(), beat_starts_.end(), beat_starts_.begin());
  std::partial_sum(history_starts_.begin(), history_starts_.end(), history_starts_.begin());
  std::vector<std::uint32_t> next = history_starts_;
  for (std::uint32_t k = 0; k < beats_.pieces.size(); ++k) histories_[next[beats_.pieces[k].warp]++] = k;
}

std::optional<WarpRange> Order::warps_of(std::uint64_t block) const {
  const auto found = std::ranges::lower_bound(launch_->blocks, block, {}, &RecordedBlock::index);
  if (found == launch_->blocks.end() || found->index != block) return std::nullopt;
  const auto first = static_cast<std::uint32_t>(found - launch_->blocks.begin()) * warps_per_block_;
  return WarpRange{first, first + warps_per_block_};
}

const RecordedBlock& Order::block_of(std::uint32_t warp) const {
  return launch_->blocks[warp / warps_per_block_];
}

ThreadId Order::thread_of(std::uint32_t warp, std::uint32_t lane) const {
  return {block_of(warp).index, (warp % warps_per_block_ * warp_size) + lane};
}

std::span<const Piece> Order::pieces(std::uint32_t beat, WarpRange warps) const {
  const auto end = beats_.pieces.begin() + beat_starts_[beat + 1];
  const auto first = std::ranges::lower_bound(beats_.pieces.begin() + beat_starts_[beat], end, warps.first,
                                              {}, &Piece::warp);
  return {first, std::ranges::lower_bound(first, end, warps.end, {}, &Piece::warp)};
}

std::span<const std::uint32_t> Order::history(std::uint32_t warp, std::uint32_t end_beat) const {
  const auto first = histories_.begin() + history_starts_[warp];
  const auto end = histories_.begin() + history_starts_[warp + 1];
  return {first, std::lower_bound(first, end, beat_starts_[std::min(end_beat, beat_count())])};
}

std::vector<std::uint32_t> Order::beats_of(WarpRange warps) const {
  std::vector<std::uint32_t> beats;
  for (std::uint32_t warp = warps.first; warp < std::min(warps.end, warp_count()); ++warp) {
    for (const std::uint32_t index : history(warp)) beats.push_back(piece(index).beat);
  }
  std::ranges::sort(beats);
  beats.erase(std::ranges::unique(beats).begin(), beats.end());
  return beats;
}

void Order::read(const Piece& piece, Record& record) const {
  RecordReader(block_of(piece.warp).warps[piece.warp % warps_per_block_], piece.position).next(record);
  record.lanes = piece.lanes;
  record.skipped &= piece.lanes;
}

std::size_t Order::read_warp(std::span<const Piece> pieces, Record& record) const {
  read(pieces.front(), record);
  std::size_t count = 1;
  for (; count < pieces.size() && pieces[count].warp == pieces.front().warp; ++count) {
    Record more;
    read(pieces[count], more);
    record.lanes |= more.lanes;
    record.skipped |= more.skipped;
    for (std::size_t k = 0; k < record.column_count; ++k) {
      for_each_lane(more.lanes,
                    [&](std::uint32_t lane) { record.columns.at(k)[lane] = more.columns.at(k)[lane]; });
    }
  }
  return count;
}

}  // namespace warpwalk
