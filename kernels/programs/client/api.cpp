// The runtime API. Warpwalk serves each call, and writes its results into the program's memory. What is not
// here or in launches.cpp fails to link, and so is refused by name before the program runs.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "kernels/programs/client/channel.hpp"

using namespace warpwalk::client;

namespace {

constexpr std::size_t error_count = 1000;
using Texts = std::array<std::atomic<const char*>, error_count + 1>;

// Programs keep these pointers, so each text lives for ever.
const char* error_text(const char* function, cudaError_t error, Texts& known) {
  std::atomic<const char*>& text = known[std::min<std::size_t>(error, error_count)];
  if (text == nullptr) {
    std::array<char, 512> fetched{};
    forward(function, error, fetched.data(), fetched.size() - 1);
    text = strdup(fetched.data());
  }
  return text;
}

}  // namespace

// NOLINTBEGIN(*-identifier-naming,*-inconsistent-declaration-parameter-name)
extern "C" {

// Memory.
cudaError_t cudaMalloc(void** p, size_t size) { return forward(__func__, p, size); }
cudaError_t cudaMallocAsync(void** p, size_t size, cudaStream_t s) { return forward(__func__, p, size, s); }
cudaError_t cudaMallocPitch(void** p, size_t* pitch, size_t width, size_t rows) {
  return forward(__func__, p, pitch, width, rows);
}
cudaError_t cudaMallocHost(void** p, size_t size) { return forward(__func__, p, size); }
cudaError_t cudaHostAlloc(void** p, size_t size, unsigned flags) { return forward(__func__, p, size, flags); }
cudaError_t cudaMallocManaged(void** p, size_t size, unsigned flags) {
  return forward(__func__, p, size, flags);
}
cudaError_t cudaHostRegister(void* p, size_t size, unsigned flags) {
  return forward(__func__, p, size, flags);
}
cudaError_t cudaHostUnregister(void* p) { return forward(__func__, p); }
cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return forward(__func__, device, host, flags);
}
cudaError_t cudaFree(void* p) { return forward(__func__, p); }
cudaError_t cudaFreeAsync(void* p, cudaStream_t s) { return forward(__func__, p, s); }
cudaError_t cudaFreeHost(void* p) { return forward(__func__, p); }
cudaError_t cudaMemGetInfo(size_t* available, size_t* total) { return forward(__func__, available, total); }
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* p) {
  return forward(__func__, attributes, p);
}
cudaError_t cudaGetSymbolAddress(void** p, const void* symbol) { return forward(__func__, p, symbol); }
cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) { return forward(__func__, size, symbol); }
cudaError_t cudaMemPrefetchAsync(const void* p, size_t size, cudaMemLocation to, unsigned flags,
                                 cudaStream_t s) {
  return forward(__func__, p, size, to.type, to.id, flags, s);
}
cudaError_t cudaMemAdvise(const void* p, size_t size, cudaMemoryAdvise advice, cudaMemLocation to) {
  return forward(__func__, p, size, to.type, to.id, advice);
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t s, void* p, size_t size, unsigned flags) {
  return forward(__func__, p, size, flags, s);
}

// Copies.
cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return forward(__func__, to, from, size, kind);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t s) {
  return forward(__func__, to, from, size, kind, s);
}
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                         size_t rows, cudaMemcpyKind kind) {
  return forward(__func__, to, to_pitch, from, from_pitch, width, rows, kind);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t rows, cudaMemcpyKind kind, cudaStream_t s) {
  return forward(__func__, to, to_pitch, from, from_pitch, width, rows, kind, s);
}
cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return forward(__func__, symbol, from, size, offset, kind);
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t s) {
  return forward(__func__, symbol, from, size, offset, kind, s);
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  return forward(__func__, to, symbol, size, offset, kind);
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t s) {
  return forward(__func__, to, symbol, size, offset, kind, s);
}
cudaError_t cudaMemset(void* p, int value, size_t size) { return forward(__func__, p, value, size); }
cudaError_t cudaMemsetAsync(void* p, int value, size_t size, cudaStream_t s) {
  return forward(__func__, p, value, size, s);
}
cudaError_t cudaMemset2D(void* p, size_t pitch, int value, size_t width, size_t rows) {
  return forward(__func__, p, pitch, value, width, rows);
}
cudaError_t cudaMemset2DAsync(void* p, size_t pitch, int value, size_t width, size_t rows, cudaStream_t s) {
  return forward(__func__, p, pitch, value, width, rows, s);
}

// Streams and events.
cudaError_t cudaStreamCreate(cudaStream_t* s) { return forward(__func__, s); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* s, unsigned flags) { return forward(__func__, s, flags); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* s, unsigned flags, int priority) {
  return forward(__func__, s, flags, priority);
}
cudaError_t cudaStreamDestroy(cudaStream_t s) { return forward(__func__, s); }
cudaError_t cudaStreamSynchronize(cudaStream_t s) { return forward(__func__, s); }
cudaError_t cudaStreamQuery(cudaStream_t s) { return forward(__func__, s); }
cudaError_t cudaStreamWaitEvent(cudaStream_t s, cudaEvent_t e, unsigned flags) {
  return forward(__func__, s, e, flags);
}
cudaError_t cudaStreamGetFlags(cudaStream_t s, unsigned* flags) { return forward(__func__, s, flags); }
cudaError_t cudaStreamIsCapturing(cudaStream_t s, cudaStreamCaptureStatus* status) {
  return forward(__func__, s, status);
}
cudaError_t cudaStreamSetAttribute(cudaStream_t s, cudaLaunchAttributeID which,
                                   const cudaLaunchAttributeValue* value) {
  return forward(__func__, s, which, value);
}
cudaError_t cudaEventCreate(cudaEvent_t* e) { return forward(__func__, e); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* e, unsigned flags) { return forward(__func__, e, flags); }
cudaError_t cudaEventDestroy(cudaEvent_t e) { return forward(__func__, e); }
cudaError_t cudaEventRecord(cudaEvent_t e, cudaStream_t s) { return forward(__func__, e, s); }
cudaError_t cudaEventRecordWithFlags(cudaEvent_t e, cudaStream_t s, unsigned flags) {
  return forward(__func__, e, s, flags);
}
cudaError_t cudaEventSynchronize(cudaEvent_t e) { return forward(__func__, e); }
cudaError_t cudaEventQuery(cudaEvent_t e) { return forward(__func__, e); }
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return forward(__func__, milliseconds, start, end);
}
cudaError_t cudaDeviceSynchronize() { return forward(__func__); }

// The device and its kernels.
cudaError_t cudaGetDeviceCount(int* count) { return forward(__func__, count); }
cudaError_t cudaGetDevice(int* device) { return forward(__func__, device); }
cudaError_t cudaSetDevice(int device) { return forward(__func__, device); }
cudaError_t cudaSetDeviceFlags(unsigned flags) { return forward(__func__, flags); }
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return forward(__func__, flags); }
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return forward(__func__, properties, device);
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int device) {
  return forward(__func__, value, which, device);
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return forward(__func__, can, device, peer);
}
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) { return forward(__func__, peer, flags); }
cudaError_t cudaDeviceDisablePeerAccess(int peer) { return forward(__func__, peer); }
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return forward(__func__, least, greatest);
}
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) { return forward(__func__, limit, value); }
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) { return forward(__func__, value, limit); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) { return forward(__func__, preference); }
cudaError_t cudaCtxResetPersistingL2Cache() { return forward(__func__); }
cudaError_t cudaDriverGetVersion(int* version) { return forward(__func__, version); }
cudaError_t cudaRuntimeGetVersion(int* version) { return forward(__func__, version); }
cudaError_t cudaDeviceReset() { return forward(__func__); }
cudaError_t cudaProfilerStart() { return forward(__func__); }
cudaError_t cudaProfilerStop() { return forward(__func__); }
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return forward(__func__, attributes, kernel);
}
cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute which, int value) {
  return forward(__func__, kernel, which, value);
}
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  return forward(__func__, kernel, preference);
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          size_t shared) {
  return forward(__func__, blocks, kernel, threads, shared);
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int threads, size_t shared,
                                                                   unsigned flags) {
  return forward(__func__, blocks, kernel, threads, shared, flags);
}
cudaError_t cudaPeekAtLastError() { return forward(__func__); }

cudaError_t cudaGetLastError() {
  const cudaError_t error = forward(__func__);
  last_error() = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) {
  static Texts names;
  return error_text(__func__, error, names);
}

const char* cudaGetErrorString(cudaError_t error) {
  static Texts strings;
  return error_text(__func__, error, strings);
}
}
// NOLINTEND(*-identifier-naming,*-inconsistent-declaration-parameter-name)
