// How many blocks of a kernel fit on an SM, by NVIDIA's own calculator.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/compiler/kernel_code.hpp"
#include "kernels/devices/device.hpp"

namespace warpwalk::run {

// What one SM has to share among its blocks.
struct SmLimits {
  std::string card;      // For messages.
  int architecture = 0;  // 75 for compute capability 7.5.
  std::uint32_t threads = 0;
  std::uint32_t registers = 0;
  std::uint32_t shared_bytes = 0;
  std::uint32_t block_shared_bytes = 0;     // The most that one block may ask for.
  std::uint32_t reserved_shared_bytes = 0;  // That CUDA takes for each block.
};

SmLimits limits_of(const devices::Device& device);

struct BlockShape {
  std::uint64_t threads = 0;
  std::uint64_t dynamic_shared = 0;
  std::uint64_t most_dynamic_shared = 0;  // That the kernel is allowed.
  int carveout = -1;                      // Shared memory's percentage of the L1 cache; -1 for the default.
  int cache_config = 0;                   // A cudaFuncCache, which counts where there is no carveout.
};

struct SmResource {
  std::uint32_t per_block = 0;  // As allocated, so rounded up.
  std::uint32_t per_sm = 0;
  std::uint32_t blocks = 0;  // That would fit if nothing else ran out.

  bool operator==(const SmResource&) const = default;
};

struct Occupancy {
  std::uint32_t blocks_per_sm = 0;
  SmResource threads;
  SmResource registers;
  SmResource shared_bytes;
  std::uint32_t most_blocks = 0;  // However small they are.

  bool operator==(const Occupancy&) const = default;
};

// Throws InputError for a card that the calculator does not know.
Occupancy occupancy_of(const SmLimits& sm, const compiler::KernelResources& kernel, const BlockShape& block);

// The largest block that has registers enough.
std::uint64_t threads_with_registers(const SmLimits& sm, const compiler::KernelResources& kernel);

}  // namespace warpwalk::run
