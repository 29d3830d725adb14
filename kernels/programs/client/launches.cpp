// What nvcc's generated code calls to register and launch kernels, and the API's own ways to launch.
#include <cuda_runtime_api.h>

#include "kernels/programs/client/channel.hpp"

using namespace warpwalk;
using namespace warpwalk::client;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  protocol::Callers callers{};  // From the user's line; the launch itself comes from the kernel's stub.
};

// A launch's arguments may launch too.
thread_local std::array<Configuration, 16> configurations;
thread_local std::size_t depth = 0;

struct FatBinaryWrapper {
  int magic;
  int version;
  void* contents;
};

}  // namespace

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,*-inconsistent-declaration-parameter-name)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  void** module = &static_cast<FatBinaryWrapper*>(wrapper)->contents;
  forward(__func__, module, *module);
  return module;
}

void __cudaRegisterFatBinaryEnd(void** module) { forward(__func__, module); }
// It tells of a clock that was read after the program's last call.
void __cudaUnregisterFatBinary(void** /*module*/) { forward(__func__); }
char __cudaInitModule(void** /*module*/) { return 1; }

void __cudaRegisterFunction(void** module, const char* stub, char* /*code*/, const char* name) {
  forward(__func__, module, stub, name, __builtin_strlen(name));
}

void __cudaRegisterVar(void** module, char* shadow, char* /*address*/, const char* name) {
  forward(__func__, module, shadow, name, __builtin_strlen(name));
}

void __cudaRegisterManagedVar(void** module, void** pointer, char* /*address*/, const char* name) {
  forward(__func__, module, pointer, name, __builtin_strlen(name));
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  configurations[depth++ % configurations.size()] = {grid, block, shared_bytes, stream, callers()};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, void* stream) {
  if (depth == 0) return last_error() = cudaErrorMissingConfiguration;
  const Configuration& top = configurations[--depth % configurations.size()];
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = top.stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* stub) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(stub));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                               cudaStream_t stream) {
  protocol::Call call = call_of("cudaLaunchKernel", kernel, grid, block, arguments, shared, stream);
  call.callers = configurations[depth % configurations.size()].callers;
  return exchange(call);
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                             cudaStream_t stream) {
  return forward(__func__, kernel, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared, cudaStream_t stream) {
  return forward(__func__, kernel, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  bool cooperative = false;
  bool in_clusters = false;
  for (unsigned k = 0; k < config->numAttrs; ++k) {
    const cudaLaunchAttribute& attribute = config->attrs[k];
    if (attribute.id == cudaLaunchAttributeCooperative) cooperative = attribute.val.cooperative != 0;
    if (attribute.id == cudaLaunchAttributeClusterDimension) in_clusters = true;
  }
  return forward(cooperative ? "cudaLaunchCooperativeKernel" : __func__, kernel, config->gridDim,
                 config->blockDim, arguments, config->dynamicSmemBytes, config->stream, in_clusters);
}

// All earlier work is done when a call returns, so a host function's turn has come. After a kernel has
// failed, only a callback is called.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  cudaError_t status = cudaSuccess;
  const cudaError_t result = forward(__func__, stream, function, &status);
  if (result == cudaSuccess && status == cudaSuccess) function(data);
  return result;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned flags) {
  cudaError_t status = cudaSuccess;
  const cudaError_t result = forward(__func__, stream, function, &status, flags);
  if (result == cudaSuccess) function(stream, status, data);
  return result;
}
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming,*-inconsistent-declaration-parameter-name)
