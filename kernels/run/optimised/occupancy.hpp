// How many blocks and threads of a kernel fit on an SM, by NVIDIA's own calculator.
#pragma once

#include "kernels/compiler/source/ptxas.hpp"
#include "kernels/devices/device.hpp"

namespace warpwalk::optimised {

// 75 for 7.5.
int compute_capability(const devices::Device& device);

struct BlockShape {
  std::uint64_t threads = 0;
  std::uint64_t dynamic_shared = 0;
  std::uint64_t most_dynamic_shared = 0;  // That the kernel is allowed.
  int carveout = -1;                      // Shared memory's percentage of the L1 cache; -1 for the default.
  int cache_config = 0;                   // A cudaFuncCache, which counts where there is no carveout.
};

std::uint64_t blocks_per_multiprocessor(const devices::Device& device, const source::KernelResources& kernel,
                                        const BlockShape& block);

// The largest block that has registers enough.
std::uint64_t threads_with_registers(const devices::Device& device, const source::KernelResources& kernel);

}  // namespace warpwalk::optimised
