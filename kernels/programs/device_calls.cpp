// Questions about the device, its settings, and errors. A program sees one device.
#include <cuda_runtime_api.h>

#include <bit>

#include "kernels/base/round_up.hpp"
#include "kernels/programs/runtime_state.hpp"

namespace warpwalk::programs {
namespace {

using enum HostCallKind;

std::optional<int> attribute_of(const devices::Device& device, int which) {
  switch (which) {
    // Whatever the card could do, a traced kernel reaches only the arrays that the runtime gave out, by their
    // own addresses, and its blocks form no clusters.
    case cudaDevAttrPageableMemoryAccess:
    case cudaDevAttrPageableMemoryAccessUsesHostPageTables:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
    case cudaDevAttrClusterLaunch: return 0;
    default: return device.attribute(which);
  }
}

cudaDeviceProp properties_of(const devices::Device& device) {
  cudaDeviceProp all{};
  device.info().name.copy(all.name, sizeof all.name - 1);
  all.totalGlobalMem = device.memory_bytes();
  const auto take = [&](auto& field, cudaDeviceAttr which) {
    field = attribute_of(device, which).value_or(0);
  };
  take(all.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
  take(all.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
  take(all.warpSize, cudaDevAttrWarpSize);
  take(all.memPitch, cudaDevAttrMaxPitch);
  take(all.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
  take(all.maxThreadsDim[0], cudaDevAttrMaxBlockDimX);
  take(all.maxThreadsDim[1], cudaDevAttrMaxBlockDimY);
  take(all.maxThreadsDim[2], cudaDevAttrMaxBlockDimZ);
  take(all.maxGridSize[0], cudaDevAttrMaxGridDimX);
  take(all.maxGridSize[1], cudaDevAttrMaxGridDimY);
  take(all.maxGridSize[2], cudaDevAttrMaxGridDimZ);
  take(all.totalConstMem, cudaDevAttrTotalConstantMemory);
  take(all.major, cudaDevAttrComputeCapabilityMajor);
  take(all.minor, cudaDevAttrComputeCapabilityMinor);
  take(all.textureAlignment, cudaDevAttrTextureAlignment);
  take(all.texturePitchAlignment, cudaDevAttrTexturePitchAlignment);
  take(all.multiProcessorCount, cudaDevAttrMultiProcessorCount);
  take(all.integrated, cudaDevAttrIntegrated);
  take(all.canMapHostMemory, cudaDevAttrCanMapHostMemory);
  take(all.concurrentKernels, cudaDevAttrConcurrentKernels);
  take(all.ECCEnabled, cudaDevAttrEccEnabled);
  take(all.pciBusID, cudaDevAttrPciBusId);
  take(all.pciDeviceID, cudaDevAttrPciDeviceId);
  take(all.pciDomainID, cudaDevAttrPciDomainId);
  take(all.asyncEngineCount, cudaDevAttrAsyncEngineCount);
  take(all.unifiedAddressing, cudaDevAttrUnifiedAddressing);
  take(all.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
  take(all.l2CacheSize, cudaDevAttrL2CacheSize);
  take(all.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize);
  take(all.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
  take(all.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
  take(all.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported);
  take(all.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported);
  take(all.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  take(all.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
  take(all.managedMemory, cudaDevAttrManagedMemory);
  take(all.isMultiGpuBoard, cudaDevAttrIsMultiGpuBoard);
  take(all.multiGpuBoardGroupID, cudaDevAttrMultiGpuBoardGroupID);
  take(all.hostNativeAtomicSupported, cudaDevAttrHostNativeAtomicSupported);
  take(all.directManagedMemAccessFromHost, cudaDevAttrDirectManagedMemAccessFromHost);
  take(all.hostRegisterReadOnlySupported, cudaDevAttrHostRegisterReadOnlySupported);
  take(all.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
  take(all.computePreemptionSupported, cudaDevAttrComputePreemptionSupported);
  take(all.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
  take(all.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  take(all.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
  take(all.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize);
  take(all.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
  take(all.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
  take(all.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
  take(all.maxTexture1D, cudaDevAttrMaxTexture1DWidth);
  take(all.maxTexture2D[0], cudaDevAttrMaxTexture2DWidth);
  take(all.maxTexture2D[1], cudaDevAttrMaxTexture2DHeight);
  take(all.maxTexture3D[0], cudaDevAttrMaxTexture3DWidth);
  take(all.maxTexture3D[1], cudaDevAttrMaxTexture3DHeight);
  take(all.maxTexture3D[2], cudaDevAttrMaxTexture3DDepth);
  return all;
}

void get_attribute(const CallResult& call) {
  expect_device(call[2]);
  const std::optional<int> value = attribute_of(call.runtime.device, static_cast<int>(call[1]));
  expect(value.has_value());
  call.answer(0, *value);
}

std::uint64_t& limit_of(RuntimeState& runtime, std::uint64_t which) {
  const std::map<std::uint64_t, std::uint64_t> defaults{{cudaLimitStackSize, 1024},
                                                        {cudaLimitPrintfFifoSize, 1U << 20},
                                                        {cudaLimitMallocHeapSize, 8U << 20},
                                                        {cudaLimitDevRuntimeSyncDepth, 2},
                                                        {cudaLimitDevRuntimePendingLaunchCount, 2048},
                                                        {cudaLimitMaxL2FetchGranularity, 64},
                                                        {cudaLimitPersistingL2CacheSize, 0}};
  expect(defaults.contains(which), "there is no such limit");
  expect(which != cudaLimitDevRuntimeSyncDepth ||
             runtime.device.attribute(cudaDevAttrComputeCapabilityMajor) < 9,
         cudaErrorUnsupportedLimit);
  return runtime.limits.try_emplace(which, defaults.at(which)).first->second;
}

// The others are only remembered: a traced kernel has limits of its own.
void set_limit(const CallResult& call) {
  constexpr std::uint64_t most_stack_bytes = 512U << 10;
  constexpr std::uint64_t stack_alignment = 16;
  std::uint64_t& limit = limit_of(call.runtime, call[0]);
  if (call[0] != cudaLimitStackSize) {
    limit = call[1];
    return;
  }
  expect(call[1] <= most_stack_bytes, "a thread's stack is at most 512 KB");
  limit = round_up(call[1], stack_alignment);
  call.runtime.modules.limit_stack(limit);
}

void set_flags(const CallResult& call) {
  expect_flags(call[0] <= cudaDeviceMask && std::popcount(call[0] & cudaDeviceScheduleMask) <= 1);
  call.runtime.device_flags = call[0];
}

void report_error(const CallResult& call) {
  expect(call.call.last_error == cudaSuccess, static_cast<cudaError_t>(call.call.last_error));
}

template <std::string (*Describe)(cudaError_t)>
void describe_error(const CallResult& call) {
  const std::string text = Describe(static_cast<cudaError_t>(call[0]));
  call.runtime.program.write(call[1], text.data(), std::min(text.size(), call[2]));
}

template <int Value>
void answer_with(const CallResult& call) {
  call.answer(0, Value);
}

template <cudaError_t Error>
void refuse_peer(const CallResult& call) {
  expect_device(call[0]);
  throw Failure{Error};
}

// Hints and profiling change no result.
void accept(const CallResult& /*call*/) {}

}  // namespace

Handlers device_handlers() {
  return {
      {"cudaGetDeviceCount", {other, answer_with<1>, true, true}},
      {"cudaGetDevice", {other, answer_with<0>, false, true}},
      {"cudaSetDevice", {other, [](const CallResult& call) { expect_device(call[0]); }, true, true}},
      {"cudaSetDeviceFlags", {other, set_flags, true, true}},
      {"cudaGetDeviceFlags",
       {other, [](const CallResult& call) { call.answer(0, call.runtime.device_flags | cudaDeviceMapHost); },
        true, true}},
      {"cudaGetDeviceProperties",
       {other,
        [](const CallResult& call) {
          expect_device(call[1]);
          call.answer(0, properties_of(call.runtime.device));
        },
        true, true}},
      {"cudaDeviceGetAttribute", {other, get_attribute, true, true}},
      {"cudaDeviceCanAccessPeer",
       {other,
        [](const CallResult& call) {
          expect_device(call[1] | call[2]);
          call.answer(0, 0);
        },
        true, true}},
      {"cudaDeviceEnablePeerAccess", {other, refuse_peer<cudaErrorPeerAccessUnsupported>}},
      {"cudaDeviceDisablePeerAccess", {other, refuse_peer<cudaErrorPeerAccessNotEnabled>}},
      {"cudaDeviceGetStreamPriorityRange",
       {other,
        [](const CallResult& call) {
          if (call[0] != 0) call.answer(0, 0);
          if (call[1] != 0) call.answer(1, -1);
        }}},
      {"cudaDeviceSetLimit", {other, set_limit}},
      {"cudaDeviceGetLimit",
       {other, [](const CallResult& call) { call.answer(0, limit_of(call.runtime, call[1])); }}},
      {"cudaDeviceSetCacheConfig",
       {other,
        [](const CallResult& call) {
          expect(call[0] <= cudaFuncCachePreferEqual);
          call.runtime.cache_config = static_cast<int>(call[0]);
        }}},
      {"cudaCtxResetPersistingL2Cache", {other, accept}},
      {"cudaProfilerStart", {other, accept}},
      {"cudaProfilerStop", {other, accept}},
      {"cudaDriverGetVersion", {other, answer_with<CUDART_VERSION>, true, true}},
      {"cudaRuntimeGetVersion", {other, answer_with<CUDART_VERSION>, true, true}},
      {"cudaGetLastError", {check_error, report_error, true, true}},
      {"cudaPeekAtLastError", {check_error, report_error, true, true}},
      {"cudaGetErrorName", {other, describe_error<error_name>, false, true}},
      {"cudaGetErrorString", {other, describe_error<error_string>, false, true}},
  };
}

}  // namespace warpwalk::programs
