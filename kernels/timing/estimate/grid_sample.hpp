// Chooses blocks from across a grid and records them, in a time that does not grow with the launch.
#pragma once

#include <vector>

#include "kernels/timing/estimate/block_recorder.hpp"

namespace warpwalk::estimate {

struct GridSample {
  std::vector<BlockSample> blocks;  // By index. Together they stand for the grid.
  bool cut_short = false;           // Some block was too long, even with its loops skipped.
  bool waits_for_others = false;
  bool met_fault = false;
};

// `memory` is left as it was. `resident` blocks will be simulated at once, and `work` is for one such set.
GridSample sample_grid(const SampledKernel& kernel, cpu::SparseMemory& memory, std::uint32_t resident,
                       std::uint64_t work);

// Runs every block, for what it writes. False if one did not end.
bool run_grid(const SampledKernel& kernel, cpu::SparseMemory& memory, std::uint64_t most_ops);

}  // namespace warpwalk::estimate
