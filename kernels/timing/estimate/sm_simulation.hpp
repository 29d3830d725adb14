// One SM, running sampled blocks. Each scheduler, pipe and path to memory serves one instruction at a time,
// in the order in which they become ready.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/timing/estimate/block_sample.hpp"
#include "kernels/timing/estimate/machine_model.hpp"

namespace warpwalk::estimate {

struct SmWork {
  const MachineModel& model;
  const Card& card;
  std::span<const BlockSample* const> blocks;  // Each starts when there is a place for it.
  std::uint32_t resident = 1;
  double share_of_card = 1;  // Of L2's and memory's time.
  // For a timeline: the first scheduler's spans are kept, and the SM holds only so many warps.
  std::uint32_t shown_warps = 0;
};

struct SimulatedSpan {
  std::uint32_t warp = 0;
  double start = 0;
  double end = 0;
  results::WarpState state = results::WarpState::issues;
  std::uint32_t op = 0;
};

// All in cycles, with those of skipped iterations.
struct SmResult {
  double cycles = 0;
  std::vector<double> lifetimes;  // By block, with the gap before the next.
  std::array<double, results::warp_state_names.size()> by_state{};
  std::vector<double> by_op;  // Spent issuing it, or waiting for it.
  std::vector<SimulatedSpan> spans;
};

SmResult simulate(const SmWork& work);

}  // namespace warpwalk::estimate
