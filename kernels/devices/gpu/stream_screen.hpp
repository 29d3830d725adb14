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

  // False once there is no more to be learnt.
  bool take(Words records);

  // Of those that began.
  [[nodiscard]] bool has_seen_every_block_end() const;

 private:
  // Some of the blocks. One thread at a time has it.
  struct Shard {
    std::unordered_map<std::uint32_t, std::unique_ptr<screening::RecordScreen>> running;
    std::vector<std::unique_ptr<screening::RecordScreen>> spare;
    std::vector<screening::BlockReport> ended;
  };

  void screen(Words records, std::uint32_t number);

  const lower::Program& program_;
  screening::LaunchShape shape_;
  std::vector<std::uint32_t> stops_;
  screening::LaunchScreen& launch_;
  devices::ThreadPool& pool_;
  bool searches_;  // Then there is one shard, since the order of records matters across blocks.
  std::vector<Shard> shards_;
};

}  // namespace warpwalk::gpu
