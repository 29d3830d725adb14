// How a grid is dealt out to a card's SMs.
#pragma once

#include <algorithm>
#include <cstdint>

namespace warpwalk::estimate {

struct GridPlan {
  GridPlan(std::uint64_t grid, std::uint32_t sms, std::uint32_t blocks_per_sm)
      : blocks(grid),
        on_fullest_sm((grid + sms - 1) / sms),
        resident(static_cast<std::uint32_t>(std::min<std::uint64_t>(on_fullest_sm, blocks_per_sm))),
        busy_sms(static_cast<std::uint32_t>(std::min<std::uint64_t>(grid, sms))),
        wave(static_cast<double>(std::min(grid, std::uint64_t{sms} * blocks_per_sm))) {}

  // Of all the work, and so of L2's and memory's time.
  [[nodiscard]] double share_of_fullest_sm() const {
    return static_cast<double>(on_fullest_sm) / static_cast<double>(blocks);
  }
  [[nodiscard]] double waves() const { return static_cast<double>(blocks) / wave; }

  std::uint64_t blocks;
  std::uint64_t on_fullest_sm;  // In the whole launch.
  std::uint32_t resident;       // There, at once.
  std::uint32_t busy_sms;
  double wave;  // Blocks at once on the card.
};

}  // namespace warpwalk::estimate
