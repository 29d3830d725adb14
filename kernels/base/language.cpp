#include "kernels/base/language.hpp"

#include <array>
#include <sstream>
#include <utility>

#include "kernels/base/words.hpp"

namespace warpwalk::inline base {
namespace {

constexpr std::string_view served_calls =
    "CtxResetPersistingL2Cache DeviceCanAccessPeer DeviceDisablePeerAccess DeviceEnablePeerAccess "
    "DeviceGetAttribute DeviceGetLimit DeviceGetStreamPriorityRange DeviceReset DeviceSetCacheConfig "
    "DeviceSetLimit DeviceSynchronize DriverGetVersion EventCreate EventCreateWithFlags EventDestroy "
    "EventElapsedTime EventQuery EventRecord EventRecordWithFlags EventSynchronize Free FreeAsync "
    "FreeHost FuncGetAttributes FuncSetAttribute FuncSetCacheConfig GetDevice GetDeviceCount "
    "GetDeviceFlags GetDeviceProperties GetErrorName GetErrorString GetLastError GetSymbolAddress "
    "GetSymbolSize HostAlloc HostGetDevicePointer HostRegister HostUnregister LaunchCooperativeKernel "
    "LaunchHostFunc LaunchKernel LaunchKernelExC Malloc MallocAsync MallocHost MallocManaged MallocPitch "
    "MemAdvise MemGetInfo MemPrefetchAsync Memcpy Memcpy2D Memcpy2DAsync MemcpyAsync MemcpyFromSymbol "
    "MemcpyFromSymbolAsync MemcpyToSymbol MemcpyToSymbolAsync Memset Memset2D Memset2DAsync MemsetAsync "
    "OccupancyMaxActiveBlocksPerMultiprocessor OccupancyMaxActiveBlocksPerMultiprocessorWithFlags "
    "PeekAtLastError PointerGetAttributes ProfilerStart ProfilerStop RuntimeGetVersion SetDevice "
    "SetDeviceFlags StreamAddCallback StreamAttachMemAsync StreamCreate StreamCreateWithFlags "
    "StreamCreateWithPriority StreamDestroy StreamGetFlags StreamIsCapturing StreamQuery "
    "StreamSetAttribute StreamSynchronize StreamWaitEvent ";

// Where HIP changes more than the prefix.
constexpr auto hip_renamings = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"cudaMallocHost", "hipHostMalloc"},
     {"cudaFreeHost", "hipHostFree"},
     {"cudaErrorMemoryAllocation", "hipErrorOutOfMemory"},
     {"cudaErrorInvalidResourceHandle", "hipErrorInvalidHandle"},
     {"cudaErrorLaunchTimeout", "hipErrorLaunchTimeOut"},
     {"cudaPointerAttributes", "hipPointerAttribute_t"},
     {"cudaDeviceAttr", "hipDeviceAttribute_t"},
     {"cudaDeviceProp", "hipDeviceProp_t"},
     {"cudaLimit", "hipLimit_t"},
     {"cudaFuncCache", "hipFuncCache_t"},
     {"cudaDevAttrMultiProcessorCount", "hipDeviceAttributeMultiprocessorCount"},
     {"cudaDevAttrGlobalMemoryBusWidth", "hipDeviceAttributeMemoryBusWidth"}});

std::string lower_ending(const std::filesystem::path& file) {
  return words::lower_case(file.extension().string());
}

}  // namespace

Language language_of(const std::filesystem::path& file) {
  const std::string ending = lower_ending(file);
  if (ending == ".cl") return Language::opencl;
  return ending == ".hip" ? Language::hip : Language::cuda;
}

bool is_kernel_file(const std::filesystem::path& file) {
  return lower_ending(file) == ".cu" || language_of(file) != Language::cuda;
}

std::vector<std::string> runtime_calls() { return prefixed_words("cuda", served_calls); }

std::string hip_name(std::string_view cuda_name) {
  for (const auto& [cuda, hip] : hip_renamings) {
    if (cuda == cuda_name) return std::string(hip);
  }
  constexpr std::string_view attribute = "cudaDevAttr";
  if (cuda_name.starts_with(attribute))
    return std::string("hipDeviceAttribute").append(cuda_name.substr(attribute.size()));
  return std::string("hip").append(cuda_name.substr(std::string_view("cuda").size()));
}

std::vector<std::string> prefixed_words(std::string_view prefix, std::string_view list) {
  std::vector<std::string> words;
  std::istringstream stream{std::string(list)};
  for (std::string word; stream >> word;) words.push_back(std::string(prefix) + word);
  return words;
}

}  // namespace warpwalk::inline base
