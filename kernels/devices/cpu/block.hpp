// A place for one block to run on the CPU device. It is used again for block after block.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/devices/cpu/warp.hpp"

namespace warpwalk::cpu {

class Block {
 public:
  explicit Block(LaunchState& launch, bool runs_ahead = false);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() = default;

  void start(std::uint64_t index);

  // Runs its warps, barrier after barrier, until it ends or some have used up their `iterations`.
  Activity run_time_slice(std::int64_t iterations);

  // Takes one time slice after another. False if the launch stops, or the block may be waiting for one that
  // has not begun.
  bool run_alone();

  [[nodiscard]] bool finished() const;

  // Hands over its records, if it has any, and what its screen found.
  void retire();

 private:
  LaunchState& launch_;
  BlockState state_;
  std::vector<Warp> warps_;
  std::vector<std::uint8_t> warp_order_;
  bool recorded_ = false;
};

}  // namespace warpwalk::cpu
