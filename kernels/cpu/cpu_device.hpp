// The CPU device: an interpreter that gives the trace that a GPU gives, and the same one every time.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include "kernels/device/device.hpp"

namespace warpwalk {

// None of these changes a trace.
struct CpuTuning {
  std::uint32_t threads = 0;  // 0 takes WARPWALK_THREADS, or else every core that this process may use.
  bool takes_shortcuts = true;
  // How much work a thread takes at a time. With none, even the smallest launch is shared out.
  std::chrono::microseconds grain{500};
};

// Throws InputError for a bad WARPWALK_THREADS.
std::unique_ptr<Device> open_cpu_device(const CpuTuning& tuning = {});

}  // namespace warpwalk
