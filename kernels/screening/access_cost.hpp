// What one warp's access costs, by rules that match Nsight Compute on every row of
// tests/visualizer/findings/access_costs.csv.
#pragma once

#include <cstdint>

#include "kernels/trace/records.hpp"
#include "kernels/trace/screening.hpp"

namespace warpwalk::screening {

constexpr std::uint32_t bank_count = 32;
constexpr std::uint32_t bank_width = 4;
constexpr std::uint32_t sector_size = 32;

struct WarpAccess {
  const LaneValues& addresses;
  LaneMask lanes = 0;
  std::uint32_t width = 4;  // In bytes a lane.
  bool is_load = true;
};

// In passes through the banks, which NVIDIA's profiler calls wavefronts.
Cost shared_cost(const WarpAccess& access);

// In sectors.
Cost global_cost(const WarpAccess& access);

// In turns: the most lanes at one address.
Cost atomic_cost(const WarpAccess& access);

// Whether another layout would do clearly better than `cost`, which is this access's.
bool is_excessive(const WarpAccess& access, Cost cost, bool is_shared);

// How many neighbouring lanes shared memory serves together.
std::uint32_t lanes_served_together(const WarpAccess& access);

}  // namespace warpwalk::screening
