// Host memory that the GPU can copy by itself, while the host goes on.
#pragma once

#include <span>

#include "kernels/gpu/driver.hpp"

namespace warpwalk {

template <typename T>
class PinnedMemory {
 public:
  PinnedMemory(const gpu::Driver& driver, std::size_t count) : driver_(driver), count_(count) {
    driver.check(driver.cuMemAllocHost(&start_, count * sizeof(T)), "pinning host memory");
  }
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;
  ~PinnedMemory() { driver_.cuMemFreeHost(start_); }

  [[nodiscard]] std::span<T> items() const { return {static_cast<T*>(start_), count_}; }

 private:
  const gpu::Driver& driver_;
  void* start_ = nullptr;
  std::size_t count_;
};

}  // namespace warpwalk
