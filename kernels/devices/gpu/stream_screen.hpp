// Screens the records that a launch streams, a chunk at a time, with its blocks shared among threads.
#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "kernels/devices/gpu/raw_records.hpp"
#include "kernels/devices/thread_pool.hpp"
#include "kernels/screening/record_screen.hpp"

namespace warpwalk::gpu {

class StreamScreen {
 public:
  StreamScreen(const lower::Program& program, const LaunchConfig& config, screening::LaunchScreen& launch,
               devices::ThreadPool& pool);

  // `words` start with the record, and must last until end_chunk.
  void add(Words words);
  // False once there is no more to be learnt.
  bool end_chunk();

  // Of those that began.
  [[nodiscard]] bool has_seen_every_block_end() const;

 private:
  // Some of the blocks. One thread at a time has it.
  struct Shard {
    std::vector<Words> records;
    std::unordered_map<std::uint32_t, std::unique_ptr<screening::RecordScreen>> running;
    std::vector<std::unique_ptr<screening::RecordScreen>> spare;
    std::vector<screening::BlockReport> ended;
  };

  void screen(Shard& shard);

  const lower::Program& program_;
  screening::LaunchShape shape_;
  std::vector<std::uint32_t> stops_;
  screening::LaunchScreen& launch_;
  devices::ThreadPool& pool_;
  bool searches_;  // Then there is one shard, since the order of records matters across blocks.
  std::vector<Shard> shards_;
  std::size_t records_ = 0;
};

}  // namespace warpwalk::gpu
