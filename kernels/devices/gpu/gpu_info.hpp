// Whether this machine has a GPU that works, and which.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/base/message.hpp"

namespace warpwalk::gpu {

struct GpuInfo {
  std::string name;
  int architecture = 0;    // 90 for compute capability 9.0.
  int driver_version = 0;  // The newest CUDA that the driver runs: 13000 for 13.0.
  std::uint64_t memory_bytes = 0;
  std::vector<std::string> variables;  // NAME=VALUE: what makes it the first card of another process.
};

struct GpuSearch {
  std::optional<GpuInfo> gpu;
  Message problem;  // If there is none: why, and what to do.
};

GpuSearch find_gpu();

}  // namespace warpwalk::gpu
