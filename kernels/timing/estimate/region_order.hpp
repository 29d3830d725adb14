// ptxas reorders the instructions between two branches: loads go first, as far as registers allow, and
// independent work fills the waits. This does the same to the steps of a sample.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/timing/estimate/block_sample.hpp"

namespace warpwalk::estimate {

struct RegionStep {
  Step step;
  std::array<std::uint32_t, 4> makers{no_index, no_index, no_index, no_index};  // Steps, by number.
  float latency = 0;

  // The rest is for an access.
  std::uint8_t loaded_words = 0;
  bool writes = false;
  std::uint32_t memory = no_index;  // Accesses may overlap only if this is the same. None for `nc`.
  std::uint64_t base = 0;           // And not if this is the same, and their offsets differ.
  Bits offset = 0;
};

// `first` is the number of the region's first step. `free_registers` may hold what has been loaded ahead.
std::vector<std::uint32_t> region_order(std::span<const RegionStep> region, std::uint32_t first,
                                        std::uint32_t free_registers);

}  // namespace warpwalk::estimate
