// What the warps of one block would issue, in order, with what each instruction waits for and touches.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::estimate {

constexpr std::uint32_t line_bytes = 128;
constexpr std::uint32_t sectors_per_line = 4;
constexpr std::uint32_t farthest_dependence = 2047;

struct LineUse {
  Address line = 0;  // For a shared atomic, a word.
  // By sector: the most lanes on one address for an atomic, and otherwise 1 if it is touched.
  std::array<std::uint8_t, sectors_per_line> turns{};

  [[nodiscard]] unsigned mask() const {
    unsigned touched = 0;
    for (unsigned k = 0; k < sectors_per_line; ++k) touched |= turns[k] != 0 ? 1U << k : 0;
    return touched;
  }
};

struct WarpRequest {
  Space space = Space::global;
  bool reads = true;
  bool writes = false;
  bool bypasses_l1 = false;
  bool swaps = false;  // A shared atomic that is a loop on a compare-and-swap.
  bool is_scattered = false;
  std::uint8_t line_count = 0;
  std::uint8_t actual = 0;  // Sectors, or passes through shared memory's banks.
  std::uint8_t ideal = 0;
  std::uint16_t bytes = 0;
  std::uint32_t first_line = 0;  // Into BlockSample::lines.
  float l1_cycles = 0;

  // Filled in by follow_traffic().
  float l2_bytes = 0;
  float port_cycles = 0;  // On the way between its SM and L2.
  float l2_ns = 0;        // Of the whole card's L2, and of its memory.
  float memory_ns = 0;
  float memory_bytes = 0;
  float memory_chance = 0;  // That it waits for device memory.
  bool waits_for_l2 = false;
  float serial_cycles = 0;  // For which it keeps other atomics from its addresses.
};

struct Step {
  std::uint32_t op = 0;
  std::uint32_t request = no_index;
  std::array<std::uint16_t, 4> waits_for{};  // How many steps before it; 0 for none.
  float weight = 1;                          // The steps that it stands for, where iterations are skipped.
  float slots = 0;
  float stall = 0;  // After it.
  std::uint8_t lanes = 0;
};

// The steps from `first` up to `end` stand for the skipped iterations too.
struct Skip {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  float factor = 1;
};

struct WarpSample {
  std::vector<Step> steps;
  std::vector<Skip> skips;  // By end.
};

struct BlockSample {
  std::uint64_t index = 0;
  double stands_for = 1;      // Blocks of the grid.
  bool ignored_data = false;  // In skipping a loop that the data might have ended.
  std::vector<WarpSample> warps;
  std::vector<WarpRequest> requests;
  std::vector<LineUse> lines;

  [[nodiscard]] std::size_t step_count() const {
    std::size_t count = 0;
    for (const WarpSample& warp : warps) count += warp.steps.size();
    return count;
  }
};

}  // namespace warpwalk::estimate
