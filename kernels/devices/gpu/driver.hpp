// The CUDA driver, loaded at run time so that one program serves with and without it, and owners for what it
// hands out.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "kernels/devices/gpu/gpu_info.hpp"
#include "kernels/trace/trace.hpp"

// cuda.h renames some of these to their current version, and the names here follow it.
#define WARPWALK_DRIVER_CALLS(X) \
  X(cuInit)                      \
  X(cuDriverGetVersion)          \
  X(cuGetErrorString)            \
  X(cuDeviceGetCount)            \
  X(cuDeviceGet)                 \
  X(cuDeviceGetName)             \
  X(cuDeviceGetAttribute)        \
  X(cuDeviceTotalMem)            \
  X(cuDevicePrimaryCtxRetain)    \
  X(cuDevicePrimaryCtxRelease)   \
  X(cuCtxSetCurrent)             \
  X(cuStreamSynchronize)         \
  X(cuStreamCreate)              \
  X(cuStreamDestroy)             \
  X(cuStreamQuery)               \
  X(cuMemcpyHtoDAsync)           \
  X(cuMemcpyDtoHAsync)           \
  X(cuMemAlloc)                  \
  X(cuMemFree)                   \
  X(cuMemcpyHtoD)                \
  X(cuMemcpyDtoH)                \
  X(cuMemcpyDtoD)                \
  X(cuMemsetD8)                  \
  X(cuModuleLoadDataEx)          \
  X(cuModuleUnload)              \
  X(cuModuleGetFunction)         \
  X(cuModuleGetGlobal)           \
  X(cuFuncSetAttribute)          \
  X(cuLaunchKernel)              \
  X(cuEventCreate)               \
  X(cuEventDestroy)              \
  X(cuEventRecord)               \
  X(cuEventSynchronize)          \
  X(cuEventElapsedTime)          \
  X(cuMemAllocHost)              \
  X(cuMemFreeHost)               \
  X(cuMemAllocManaged)

namespace warpwalk::gpu {

// The first GPU that works. Every failure is an InputError that says what was being done.
class Driver {
 public:
  // Tracing allocates the same sizes for launch after launch, so it keeps what it frees.
  enum class Use : std::uint8_t { run, trace };

  explicit Driver(Use use = Use::run);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WARPWALK_DECLARE_CALL(name) decltype(&::name) name = nullptr;
  WARPWALK_DRIVER_CALLS(WARPWALK_DECLARE_CALL)  // NOLINT(readability-identifier-naming): the driver's names.
#undef WARPWALK_DECLARE_CALL

  [[nodiscard]] const GpuInfo& info() const { return info_; }
  [[nodiscard]] int attribute(CUdevice_attribute which) const;
  [[nodiscard]] std::optional<int> find_attribute(CUdevice_attribute which) const;

  // `doing` completes "the GPU failed while ...".
  void check(CUresult result, const char* doing) const;

  // Binds the GPU to the calling thread.
  void make_current() const;

  void launch(CUfunction function, const LaunchConfig& config, std::uint32_t shared_bytes, void** parameters,
              CUstream stream = nullptr) const;
  void wait(CUstream stream = nullptr) const;

  // In the default stream. Only a copy to the host is sure to be done on return.
  void copy_in(CUdeviceptr to, const void* from, std::size_t size) const;
  void copy_out(void* to, CUdeviceptr from, std::size_t size) const;
  void copy(CUdeviceptr to, CUdeviceptr from, std::size_t size) const;
  void fill(CUdeviceptr to, std::size_t size, std::uint8_t byte) const;

  // So many times the L2 cache's size, and enough to keep a card with a small cache busy while launches are
  // queued.
  [[nodiscard]] std::size_t cache_filler_bytes(std::size_t times) const;

  [[nodiscard]] CUdeviceptr allocate(std::size_t size) const;
  void release(CUdeviceptr address, std::size_t size) const;

 private:
  void load();
  void open(int ordinal);
  void close();

  void free_spare() const;

  Use use_;
  mutable std::multimap<std::size_t, CUdeviceptr> spare_;
  mutable std::size_t spare_bytes_ = 0;
  bool is_old_ = false;
  GpuInfo info_;
  CUdevice device_ = 0;
  CUcontext context_ = nullptr;
};

class Memory {
 public:
  Memory(const Driver& driver, std::size_t size);
  Memory(const Driver& driver, const void* source, std::size_t size);
  Memory(const Driver& driver, const Bytes& bytes) : Memory(driver, bytes.data(), bytes.size()) {}
  Memory(Memory&& other) noexcept;
  Memory& operator=(Memory&& other) noexcept;
  ~Memory();

  [[nodiscard]] CUdeviceptr address() const { return address_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  void fill(std::uint8_t byte) const { fill_part(0, size_, byte); }
  void write(const void* source) const { driver_->copy_in(address_, source, size_); }
  void copy_from(const Memory& other) const { driver_->copy(address_, other.address_, size_); }
  void read(void* target, std::size_t size) const;

  void fill_part(std::size_t offset, std::size_t size, std::uint8_t byte) const;
  void write_part(std::size_t offset, const Bytes& bytes) const;
  // As far as the memory reaches.
  [[nodiscard]] Bytes read_part(std::size_t offset, std::size_t size) const;

  template <typename T = std::uint8_t>
  [[nodiscard]] std::vector<T> read(std::size_t count) const {
    std::vector<T> items(count);
    read(items.data(), count * sizeof(T));
    return items;
  }

 private:
  const Driver* driver_;
  CUdeviceptr address_ = 0;
  std::size_t size_;
};

// GPU memory that something else owns.
struct DeviceSpan {
  CUdeviceptr address = 0;
  std::size_t size = 0;

  DeviceSpan(CUdeviceptr start, std::size_t bytes) : address(start), size(bytes) {}
  DeviceSpan(const Memory& memory) : DeviceSpan(memory.address(), memory.size()) {}
};

class Module {
 public:
  // The driver compiles the PTX for its GPU.
  Module(const Driver& driver, const std::string& ptx, std::uint32_t max_registers = 0);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  [[nodiscard]] CUfunction function(const std::string& symbol) const;
  // None if it has no such variable. An optimised build drops those that it does not use.
  [[nodiscard]] std::optional<DeviceSpan> variable(const std::string& symbol) const;

 private:
  const Driver& driver_;
  CUmodule module_ = nullptr;
};

}  // namespace warpwalk::gpu
