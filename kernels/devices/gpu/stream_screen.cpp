#include "kernels/devices/gpu/stream_screen.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace warpwalk::gpu {
namespace {

constexpr std::size_t shards_per_thread = 4;
constexpr std::size_t least_records_to_share = 4096;

}  // namespace

StreamScreen::StreamScreen(const lower::Program& program, const LaunchConfig& config,
                           screening::LaunchScreen& launch, devices::ThreadPool& pool)
    : program_(program),
      shape_{program.kernel, config, static_cast<std::uint32_t>(config.grid.count())},
      stops_(screening::next_stops(program.kernel)),
      launch_(launch),
      pool_(pool),
      searches_(launch.searches()),
      shards_(searches_ ? 1 : shards_per_thread * pool.size()) {}

void StreamScreen::add(Words words) {
  const std::uint32_t block = (words.front() & warp_number_bits) / shape_.warps_per_block();
  shards_[block % shards_.size()].records.push_back(words);
  ++records_;
}

void StreamScreen::screen(Shard& shard) {
  Record record;
  for (const Words words : shard.records) {
    if (searches_ && !launch_.searches()) break;
    const std::uint32_t warp = words.front() & warp_number_bits;
    const auto [entry, is_new] = shard.running.try_emplace(warp / shape_.warps_per_block());
    auto& [index, block] = *entry;
    if (is_new) {
      if (shard.spare.empty())
        shard.spare.push_back(std::make_unique<screening::RecordScreen>(launch_, shape_, stops_));
      block = std::move(shard.spare.back());
      shard.spare.pop_back();
      block->start(index);
    }
    read_record(program_, words, record);
    block->take(warp % shape_.warps_per_block(), record);
    if (!block->has_ended()) continue;
    shard.ended.push_back(block->screen().finish());
    shard.spare.push_back(std::move(block));
    shard.running.erase(entry);
  }
  shard.records.clear();
}

bool StreamScreen::end_chunk() {
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::uint32_t) {
    for (std::size_t k = next++; k < shards_.size(); k = next++) screen(shards_[k]);
  };
  if (std::exchange(records_, 0) < least_records_to_share || searches_) {
    work(0);
  } else {
    pool_.run(work, [] {});
  }
  for (Shard& shard : shards_) {
    for (screening::BlockReport& report : std::exchange(shard.ended, {})) launch_.end_block(report);
  }
  for (const Shard& shard : shards_) {
    for (const auto& [index, block] : shard.running) block->screen().catch_up();
  }
  return launch_.searches() == searches_;
}

bool StreamScreen::has_seen_every_block_end() const {
  return std::ranges::all_of(shards_, [](const Shard& shard) { return shard.running.empty(); });
}

}  // namespace warpwalk::gpu
