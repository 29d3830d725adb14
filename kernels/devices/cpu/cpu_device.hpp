// The CPU device: an interpreter that gives the trace that a GPU gives, and the same one every time.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <thread>

#include "kernels/devices/device.hpp"
#include "kernels/devices/thread_pool.hpp"

namespace warpwalk::cpu {

// What the device needs from its host, which asks the operating system. Only `memory_bytes` can change a
// trace.
struct CpuOptions {
  std::uint32_t threads = 1;  // With the caller's. One starts no thread.
  bool takes_shortcuts = true;
  // How much work a thread takes at a time. With none, even the smallest launch is shared out.
  std::chrono::microseconds grain{500};
  std::uint64_t memory_bytes = std::uint64_t{256} << 20;  // What a program may allocate.
  devices::ThreadStarter start_thread = [](const devices::ThreadBody& body) { return std::jthread(body); };
};

std::unique_ptr<devices::Device> open_cpu_device(const CpuOptions& options = {});

}  // namespace warpwalk::cpu
