#include "kernels/run/occupancy.hpp"

#include <cuda_occupancy.h>
#include <driver_types.h>

#include <algorithm>

#include "kernels/base/error.hpp"
#include "kernels/devices/launch_limits.hpp"
#include "messages/devices.hpp"

namespace warpwalk::run {

SmLimits limits_of(const devices::Device& device) {
  const auto attribute = [&](cudaDeviceAttr which) {
    return static_cast<std::uint32_t>(device.attribute(which).value_or(0));
  };
  return {device.info().name,
          static_cast<int>((10 * attribute(cudaDevAttrComputeCapabilityMajor)) +
                           attribute(cudaDevAttrComputeCapabilityMinor)),
          attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
          attribute(cudaDevAttrMaxRegistersPerMultiprocessor),
          attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
          attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
          attribute(cudaDevAttrReservedSharedMemoryPerBlock)};
}

Occupancy occupancy_of(const SmLimits& sm, const compiler::KernelResources& kernel, const BlockShape& block) {
  if (block.threads > devices::most_block_threads || block.dynamic_shared > block.most_dynamic_shared)
    return {};
  constexpr int newest_known_major = 12;
  cudaOccDeviceProp card;
  card.computeMajor = std::min(sm.architecture / 10, newest_known_major);
  card.computeMinor = sm.architecture % 10;
  card.maxThreadsPerBlock = devices::most_block_threads;
  card.maxThreadsPerMultiprocessor = static_cast<int>(sm.threads);
  card.regsPerBlock = card.regsPerMultiprocessor = static_cast<int>(sm.registers);
  card.warpSize = warp_size;
  card.sharedMemPerBlock = devices::max_shared_bytes;
  card.sharedMemPerMultiprocessor = sm.shared_bytes;
  card.numSms = 1;
  card.sharedMemPerBlockOptin = sm.block_shared_bytes;
  card.reservedSharedMemPerBlock = sm.reserved_shared_bytes;

  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = devices::most_block_threads;
  function.numRegs = static_cast<int>(kernel.registers);
  function.sharedSizeBytes = static_cast<std::size_t>(kernel.shared_bytes);
  function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  function.maxDynamicSharedSizeBytes = static_cast<std::size_t>(block.most_dynamic_shared);
  function.numBlockBarriers = static_cast<int>(kernel.barriers);

  cudaOccDeviceState state;
  state.carveoutConfig = block.carveout;
  state.cacheConfig = static_cast<cudaOccCacheConfig>(block.cache_config);
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(
          &result, &card, &function, &state, static_cast<int>(block.threads),
          static_cast<std::size_t>(block.dynamic_shared)) != CUDA_OCC_SUCCESS)
    throw InputError(msg::occupancy_unknown(sm.card));
  const auto count = [](auto figure) { return static_cast<std::uint32_t>(figure); };
  const std::uint64_t warps = (block.threads + warp_size - 1) / warp_size;
  return {count(result.activeBlocksPerMultiprocessor),
          {count(warps * warp_size), sm.threads, count(result.blockLimitWarps)},
          {count(result.allocatedRegistersPerBlock), sm.registers, count(result.blockLimitRegs)},
          {count(result.allocatedSharedMemPerBlock), sm.shared_bytes, count(result.blockLimitSharedMem)},
          count(std::min(result.blockLimitBlocks, result.blockLimitBarriers))};
}

std::uint64_t threads_with_registers(const SmLimits& sm, const compiler::KernelResources& kernel) {
  std::uint64_t threads = devices::most_block_threads;
  while (threads > warp_size && occupancy_of(sm, kernel, {threads}).registers.blocks == 0)
    threads -= warp_size;
  return threads;
}

}  // namespace warpwalk::run
