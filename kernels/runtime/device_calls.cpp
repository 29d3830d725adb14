// Questions about the device, its settings, and errors. A program sees one device.
#include <cuda_runtime_api.h>

#include "kernels/runtime/session.hpp"

namespace warpwalk::runtime {
namespace {

using enum HostCallKind;

std::optional<int> attribute_of(const Device& device, int which) {
  // Whatever the card could do, a traced kernel reaches only the arrays that the runtime gave out.
  if (which == cudaDevAttrPageableMemoryAccess) return 0;
  return device.attribute(which);
}

cudaDeviceProp properties_of(const Device& device) {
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
  take(all.pageableMemoryAccess, cudaDevAttrPageableMemoryAccess);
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

void check_device(std::uint64_t number) { expect(number == 0, cudaErrorInvalidDevice); }

void get_attribute(const Served& call) {
  check_device(call[2]);
  const std::optional<int> value = attribute_of(call.session.device, static_cast<int>(call[1]));
  expect(value.has_value());
  call.answer(0, *value);
}

// The limits are only remembered: a traced kernel has limits of its own.
void get_limit(const Served& call) {
  const std::map<std::uint64_t, std::uint64_t> defaults{
      {cudaLimitStackSize, 1024}, {cudaLimitPrintfFifoSize, 1U << 20}, {cudaLimitMallocHeapSize, 8U << 20}};
  const auto usual = defaults.find(call[1]);
  call.answer(
      0, call.session.limits.try_emplace(call[1], usual == defaults.end() ? 0 : usual->second).first->second);
}

void report_error(const Served& call) {
  expect(call.call.last_error == cudaSuccess, static_cast<cudaError_t>(call.call.last_error));
}

template <std::string (*Describe)(cudaError_t)>
void describe_error(const Served& call) {
  const std::string text = Describe(static_cast<cudaError_t>(call[0]));
  call.session.program.write(call[1], text.data(), std::min(text.size(), call[2]));
}

template <int Value>
void answer_with(const Served& call) {
  call.answer(0, Value);
}

void refuse_peer(const Served& /*call*/) { throw Failure{cudaErrorInvalidDevice}; }

// Hints and profiling change no result.
void accept(const Served& /*call*/) {}

}  // namespace

Handlers device_handlers() {
  return {
      {"cudaGetDeviceCount", {other, answer_with<1>, true, true}},
      {"cudaGetDevice", {other, answer_with<0>, false, true}},
      {"cudaSetDevice", {other, [](const Served& call) { check_device(call[0]); }}},
      {"cudaSetDeviceFlags", {other, [](const Served& call) { call.session.device_flags = call[0]; }}},
      {"cudaGetDeviceFlags",
       {other, [](const Served& call) { call.answer(0, call.session.device_flags | cudaDeviceMapHost); }}},
      {"cudaGetDeviceProperties",
       {other,
        [](const Served& call) {
          check_device(call[1]);
          call.answer(0, properties_of(call.session.device));
        },
        true, true}},
      {"cudaDeviceGetAttribute", {other, get_attribute, true, true}},
      {"cudaDeviceCanAccessPeer",
       {other,
        [](const Served& call) {
          check_device(call[1] | call[2]);
          call.answer(0, 0);
        }}},
      {"cudaDeviceEnablePeerAccess", {other, refuse_peer}},
      {"cudaDeviceDisablePeerAccess", {other, refuse_peer}},
      {"cudaDeviceGetStreamPriorityRange",
       {other,
        [](const Served& call) {
          if (call[0] != 0) call.answer(0, 0);
          if (call[1] != 0) call.answer(1, -1);
        }}},
      {"cudaDeviceSetLimit", {other, [](const Served& call) { call.session.limits[call[0]] = call[1]; }}},
      {"cudaDeviceGetLimit", {other, get_limit}},
      {"cudaDeviceSetCacheConfig", {other, accept}},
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

}  // namespace warpwalk::runtime
