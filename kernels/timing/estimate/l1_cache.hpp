// Takes the sampled blocks through an SM's L1 cache, side by side, to find what they ask of L2.
#pragma once

#include <span>
#include <vector>

#include "kernels/timing/estimate/block_sample.hpp"
#include "kernels/timing/estimate/grid_plan.hpp"

namespace warpwalk::estimate {

// The part of a request that passes L1.
struct L2Request {
  WarpRequest* request = nullptr;
  double count = 0;  // In the whole grid.
  unsigned region = 0;
  bool reads = false;
  bool writes = false;
  std::uint32_t lines = 0;
  std::uint32_t sectors = 0;
  Address lowest = 0;
  Address highest = 0;
  float new_bytes = 0;       // That its block had not asked for before.
  float reuse_distance = 0;  // For the rest: the new bytes of its block since then.
  bool only_waits = false;   // Another warp is just fetching the same sectors.
  const BlockSample* block = nullptr;
};

std::vector<L2Request> requests_past_l1(std::span<BlockSample> blocks, const GridPlan& plan, double l1_bytes);

}  // namespace warpwalk::estimate
