#include "kernels/devices/gpu/stream_screen.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace warpwalk::gpu {
namespace {

constexpr std::size_t least_words_to_share = 1U << 15;

}  // namespace

StreamScreen::StreamScreen(const lower::Program& program, const LaunchConfig& config,
                           screening::LaunchScreen& launch, devices::ThreadPool& pool)
    : program_(program),
      shape_{program.kernel, config, static_cast<std::uint32_t>(config.grid.count())},
      stops_(screening::next_stops(program.kernel)),
      launch_(launch),
      pool_(pool),
      searches_(launch.searches()),
      shards_(searches_ ? 1 : pool.size()) {}

// Each shard picks out its own records, since one thread could not hand them out fast enough.
void StreamScreen::screen(Words records, std::uint32_t number) {
  Shard& shard = shards_[number];
  const std::uint32_t warps = shape_.warps_per_block();
  const auto shards = static_cast<std::uint32_t>(shards_.size());
  Record record;
  while (!records.empty()) {
    const RecordHeader header = header_of(records);
    const Words words = std::exchange(records, records.subspan(length_of(header)));
    const std::uint32_t warp = header.warp & warp_number_bits;
    if (warp / warps % shards != number) continue;
    if (launch_.searches() != searches_) return;
    const auto [entry, is_new] = shard.running.try_emplace(warp / warps);
    auto& [index, block] = *entry;
    if (is_new) {
      if (shard.spare.empty())
        shard.spare.push_back(std::make_unique<screening::RecordScreen>(launch_, shape_, stops_));
      block = std::move(shard.spare.back());
      shard.spare.pop_back();
      block->start(index);
    }
    read_record(program_, words, record);
    block->take(warp % warps, record);
    if (!block->has_ended()) continue;
    shard.ended.push_back(block->screen().finish());
    shard.spare.push_back(std::move(block));
    shard.running.erase(entry);
  }
}

bool StreamScreen::take(Words records) {
  std::atomic<std::uint32_t> next = 0;
  const auto work = [&](std::uint32_t) {
    for (std::uint32_t k = next++; k < shards_.size(); k = next++) screen(records, k);
  };
  if (records.size() < least_words_to_share || searches_) {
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
