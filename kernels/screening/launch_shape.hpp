// What the checks need to know of a launch. A `lane` here is warp * warp_size + lane, with the warps numbered
// through all the blocks that are checked.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/trace/trace.hpp"

namespace warpwalk::screening {

// One thread at one tick. Ticks rise within each block.
struct ThreadEvent {
  std::uint32_t tick = 0;
  std::uint32_t lane = 0;

  auto operator<=>(const ThreadEvent&) const = default;
};

struct LaunchShape {
  const Kernel& kernel;
  const LaunchConfig& config;
  std::uint32_t blocks = 0;
  std::uint32_t lanes_per_block = config.warps_per_block() * warp_size;

  [[nodiscard]] std::uint32_t block_of(std::uint32_t lane) const { return lane / lanes_per_block; }
  [[nodiscard]] std::uint32_t warps_per_block() const { return lanes_per_block / warp_size; }
  [[nodiscard]] ThreadAtSite thread_at(std::uint32_t lane, std::uint32_t site) const {
    return {block_of(lane), lane % lanes_per_block, site};
  }
};

// Whether the threads of two runs from the same memory may do different things.
inline bool may_depend_on_order(const Kernel& kernel, const Screening& screening) {
  return !screening.rules_out(SuspectKind::race) || std::ranges::any_of(kernel.sites, is_ordered);
}

}  // namespace warpwalk::screening
