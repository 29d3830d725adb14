#include "kernels/compiler/source/hip.hpp"

#include <fmt/format.h>

#include "kernels/base/language.hpp"

namespace warpwalk::embedded {
extern const char* const hip_shim;
}

namespace warpwalk::source {

namespace {

// CUDA's names, less the prefix that is given with each list.
constexpr std::string_view mapped_types_and_flags =
    "Error_t Stream_t Event_t HostFn_t StreamCallback_t MemcpyKind MemoryType MemoryAdvise PointerAttributes "
    "DeviceAttr Limit FuncAttribute FuncAttributes FuncCache StreamCaptureStatus MemcpyHostToHost "
    "MemcpyHostToDevice MemcpyDeviceToHost MemcpyDeviceToDevice MemcpyDefault MemoryTypeUnregistered "
    "MemoryTypeHost MemoryTypeDevice MemoryTypeManaged MemAttachGlobal MemAttachHost MemAttachSingle "
    "MemAdviseSetReadMostly MemAdviseUnsetReadMostly MemAdviseSetPreferredLocation "
    "MemAdviseUnsetPreferredLocation MemAdviseSetAccessedBy MemAdviseUnsetAccessedBy CpuDeviceId "
    "HostAllocDefault HostAllocPortable HostAllocMapped HostAllocWriteCombined HostRegisterDefault "
    "HostRegisterPortable HostRegisterMapped StreamDefault StreamNonBlocking StreamPerThread "
    "StreamCaptureStatusNone EventDefault EventBlockingSync EventDisableTiming DeviceScheduleAuto "
    "DeviceScheduleSpin DeviceScheduleYield DeviceScheduleBlockingSync DeviceMapHost LimitStackSize "
    "LimitPrintfFifoSize LimitMallocHeapSize FuncCachePreferNone FuncCachePreferShared FuncCachePreferL1 "
    "FuncCachePreferEqual FuncAttributeMaxDynamicSharedMemorySize FuncAttributePreferredSharedMemoryCarveout "
    "OccupancyMaxPotentialBlockSize Success";
constexpr std::string_view mapped_errors =
    "InvalidValue MemoryAllocation InvalidConfiguration InvalidPitchValue InvalidSymbol InvalidDevicePointer "
    "InvalidMemcpyDirection InsufficientDriver InvalidDeviceFunction NoDevice InvalidDevice "
    "InvalidResourceHandle NotReady IllegalAddress LaunchOutOfResources LaunchTimeout Assert "
    "HostMemoryAlreadyRegistered HostMemoryNotRegistered LaunchFailure CooperativeLaunchTooLarge "
    "PeerAccessAlreadyEnabled PeerAccessNotEnabled NotSupported Unknown";
constexpr std::string_view mapped_attributes =
    "ClockRate ComputeCapabilityMajor ComputeCapabilityMinor ConcurrentKernels ConcurrentManagedAccess "
    "CooperativeLaunch CanMapHostMemory EccEnabled GlobalMemoryBusWidth Integrated L2CacheSize ManagedMemory "
    "MaxBlockDimX MaxBlockDimY MaxBlockDimZ MaxGridDimX MaxGridDimY MaxGridDimZ MaxRegistersPerBlock "
    "MaxSharedMemoryPerBlock MaxSharedMemoryPerMultiprocessor MaxThreadsPerBlock MaxThreadsPerMultiProcessor "
    "MemoryClockRate MultiProcessorCount PageableMemoryAccess PciBusId PciDeviceId TotalConstantMemory "
    "WarpSize";

// hip.cuh undoes those of the calls whose parameters differ.
std::string hip_names_header() {
  const std::vector<std::string> errors = prefixed_words("cudaError", mapped_errors);
  std::string text = "#pragma once\n";
  for (const auto& names : {runtime_calls(), prefixed_words("cuda", mapped_types_and_flags), errors,
                            prefixed_words("cudaDevAttr", mapped_attributes)}) {
    for (const std::string& name : names) text += fmt::format("#define {} {}\n", hip_name(name), name);
  }
  text += "#define __WARPWALK_HIP_ERROR_CASES";
  for (const std::string& error : errors)
    text += fmt::format(" case {}: return \"{}\";", error, hip_name(error));
  return text + '\n';
}

// CUDA's header declares the old shuffles, whose names are macros here.
std::string including_halves() {
  std::string before;
  std::string after;
  for (const std::string& name : prefixed_words("__", "shfl shfl_up shfl_down shfl_xor")) {
    before += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
    after += fmt::format("#pragma pop_macro(\"{}\")\n", name);
  }
  return before + "#include <cuda_fp16.h>\n" + after;
}

}  // namespace

std::vector<SourceFile> hip_headers() {
  const std::string runtime = "#include <hip/hip_runtime.h>\n";
  std::vector<SourceFile> headers{
      {"hip/hip_runtime.h", embedded::hip_shim},
      {"hip/warpwalk_names.h", hip_names_header()},
      {"hip/hip_fp16.h", runtime + including_halves()},
      {"hip/hip_cooperative_groups.h", runtime + "#include <cooperative_groups.h>\n"}};
  for (const std::string& name :
       prefixed_words("hip/",
                      "hip_runtime_api.h hip_common.h hip_version.h hip_vector_types.h device_functions.h "
                      "math_functions.h"))
    headers.push_back({name, runtime});
  return headers;
}

}  // namespace warpwalk::source
