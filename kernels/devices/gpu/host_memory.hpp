// Memory from the driver that the host can use.
#pragma once

#include <bit>
#include <memory>
#include <span>

#include "kernels/devices/gpu/driver.hpp"
#include "kernels/devices/gpu_unable.hpp"
#include "messages/timing.hpp"

namespace warpwalk::gpu {

template <typename T>
struct HostMemory {
  std::shared_ptr<void> start;
  std::size_t count = 0;

  [[nodiscard]] CUdeviceptr address() const { return std::bit_cast<CUdeviceptr>(start.get()); }
  [[nodiscard]] std::span<T> items() const { return {static_cast<T*>(start.get()), count}; }
};

// The GPU can copy it by itself, while the host goes on.
template <typename T>
HostMemory<T> pinned_memory(const Driver& driver, std::size_t count) {
  void* start = nullptr;
  const CUresult result = driver.cuMemAllocHost(&start, count * sizeof(T));
  if (result == CUDA_ERROR_OUT_OF_MEMORY) throw devices::GpuUnable(msg::cannot_pin());
  driver.check(result, "pinning host memory");
  return {{start, [&driver](void* done) { driver.cuMemFreeHost(done); }}, count};
}

// The driver moves it to whichever side uses it.
template <typename T>
HostMemory<T> unified_memory(const Driver& driver, std::size_t count) {
  CUdeviceptr address = 0;
  driver.check(driver.cuMemAllocManaged(&address, count * sizeof(T), CU_MEM_ATTACH_GLOBAL),
               "allocating unified memory");
  return {{std::bit_cast<void*>(address), [&driver, address](void*) { driver.cuMemFree(address); }}, count};
}

}  // namespace warpwalk::gpu
