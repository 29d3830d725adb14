// <hip/hip_runtime.h>, on top of CUDA. Names that only change their prefix are in warpwalk_names.h.
#pragma once

#include <hip/warpwalk_names.h>

#define __HIPCC__ 1
#define __HIP_PLATFORM_NVIDIA__ 1
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) \
  kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__)

#ifndef __CUDACC_RTC__
#include <cuda_runtime.h>
#endif

#ifdef __CUDACC__
// HIP's warp functions take no mask: they are among the lanes that come to the call together. The lowering
// knows this function by name.
extern "C" __device__ inline unsigned __hip_active_lanes() {
  unsigned __lanes;
  asm volatile("activemask.b32 %0;" : "=r"(__lanes));
  return __lanes;
}
#endif
#define __activemask __hip_active_lanes
#define __shfl(...) __shfl_sync(__hip_active_lanes(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__hip_active_lanes(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__hip_active_lanes(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__hip_active_lanes(), __VA_ARGS__)
#define __ballot(...) static_cast<unsigned long long>(__ballot_sync(__hip_active_lanes(), __VA_ARGS__))
#define __any(...) __any_sync(__hip_active_lanes(), __VA_ARGS__)
#define __all(...) __all_sync(__hip_active_lanes(), __VA_ARGS__)
#define __lane_id() ((threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32)
#define unsafeAtomicAdd atomicAdd
#define safeAtomicAdd atomicAdd

#ifndef __CUDACC_RTC__

// Older names, and short forms.
#define hipMallocHost cudaMallocHost
#define hipFreeHost cudaFreeHost
#define hipErrorMemoryAllocation cudaErrorMemoryAllocation
#define hipErrorInvalidResourceHandle cudaErrorInvalidResourceHandle
#define hipHostMallocDefault cudaHostAllocDefault
#define hipHostMallocPortable cudaHostAllocPortable
#define hipHostMallocMapped cudaHostAllocMapped
#define hipHostMallocWriteCombined cudaHostAllocWriteCombined
#define hipHostMallocCoherent cudaHostAllocDefault
#define hipHostMallocNonCoherent cudaHostAllocDefault
#define hipMemcpyHtoD(...) cudaMemcpy(__VA_ARGS__, cudaMemcpyHostToDevice)
#define hipMemcpyDtoH(...) cudaMemcpy(__VA_ARGS__, cudaMemcpyDeviceToHost)
#define hipMemcpyDtoD(...) cudaMemcpy(__VA_ARGS__, cudaMemcpyDeviceToDevice)
typedef void* hipDeviceptr_t;

#undef hipGetDeviceProperties
#undef hipGetErrorName
#undef hipMemAdvise
#undef hipMemPrefetchAsync

inline cudaError_t hipInit(unsigned) { return cudaSuccess; }

// With the members that CUDA never had, or has dropped.
struct hipDeviceProp_t : cudaDeviceProp {
  char gcnArchName[256];
  int clockRate;
  int memoryClockRate;
};

inline cudaError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  const cudaError_t error = cudaGetDeviceProperties(properties, device);
  if (error != cudaSuccess) return error;
  properties->gcnArchName[0] = '\0';
  cudaDeviceGetAttribute(&properties->clockRate, cudaDevAttrClockRate, device);
  return cudaDeviceGetAttribute(&properties->memoryClockRate, cudaDevAttrMemoryClockRate, device);
}

inline const char* hipGetErrorName(cudaError_t error) {
  switch (error) {
    __WARPWALK_HIP_ERROR_CASES
    case cudaSuccess: return "hipSuccess";
    default: return cudaGetErrorName(error);
  }
}

inline cudaMemLocation __hip_location(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

inline cudaError_t hipMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(memory, bytes, advice, __hip_location(device));
}

inline cudaError_t hipMemPrefetchAsync(const void* memory, size_t bytes, int device,
                                       cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(memory, bytes, __hip_location(device), 0, stream);
}

#endif
