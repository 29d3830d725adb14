#include "kernels/run/optimised/occupancy.hpp"

#include <cuda_occupancy.h>
#include <driver_types.h>

#include <algorithm>

#include "kernels/base/error.hpp"
#include "kernels/devices/launch_limits.hpp"
#include "messages/devices.hpp"

namespace warpwalk::optimised {
namespace {

constexpr int newest_known_major = 12;

cudaOccResult occupancy_of(const devices::Device& device, const source::KernelResources& kernel,
                           const BlockShape& block) {
  const auto attribute = [&](cudaDeviceAttr which) { return device.attribute(which).value_or(0); };
  cudaOccDeviceProp card;
  card.computeMajor = std::min(attribute(cudaDevAttrComputeCapabilityMajor), newest_known_major);
  card.computeMinor = attribute(cudaDevAttrComputeCapabilityMinor);
  card.maxThreadsPerBlock = devices::most_block_threads;
  card.maxThreadsPerMultiprocessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  card.regsPerBlock = attribute(cudaDevAttrMaxRegistersPerBlock);
  card.regsPerMultiprocessor = attribute(cudaDevAttrMaxRegistersPerMultiprocessor);
  card.warpSize = warp_size;
  card.sharedMemPerBlock = devices::max_shared_bytes;
  card.sharedMemPerMultiprocessor = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  card.numSms = attribute(cudaDevAttrMultiProcessorCount);
  card.sharedMemPerBlockOptin = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  card.reservedSharedMemPerBlock = attribute(cudaDevAttrReservedSharedMemoryPerBlock);

  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = devices::most_block_threads;
  function.numRegs = static_cast<int>(kernel.registers);
  function.sharedSizeBytes = kernel.shared_bytes;
  function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  function.maxDynamicSharedSizeBytes = block.most_dynamic_shared;
  function.numBlockBarriers = static_cast<int>(kernel.barriers);

  cudaOccDeviceState state;
  state.carveoutConfig = block.carveout;
  state.cacheConfig = static_cast<cudaOccCacheConfig>(block.cache_config);
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &card, &function, &state,
                                              static_cast<int>(block.threads),
                                              block.dynamic_shared) != CUDA_OCC_SUCCESS)
    throw InputError(msg::occupancy_unknown(device.info().name));
  return result;
}

}  // namespace

int compute_capability(const devices::Device& device) {
  return (10 * device.attribute(cudaDevAttrComputeCapabilityMajor).value_or(0)) +
         device.attribute(cudaDevAttrComputeCapabilityMinor).value_or(0);
}

std::uint64_t blocks_per_multiprocessor(const devices::Device& device, const source::KernelResources& kernel,
                                        const BlockShape& block) {
  if (block.threads > devices::most_block_threads || block.dynamic_shared > block.most_dynamic_shared)
    return 0;
  return static_cast<std::uint64_t>(occupancy_of(device, kernel, block).activeBlocksPerMultiprocessor);
}

std::uint64_t threads_with_registers(const devices::Device& device, const source::KernelResources& kernel) {
  std::uint64_t threads = devices::most_block_threads;
  while (threads > warp_size && occupancy_of(device, kernel, {threads}).blockLimitRegs == 0)
    threads -= warp_size;
  return threads;
}

}  // namespace warpwalk::optimised
