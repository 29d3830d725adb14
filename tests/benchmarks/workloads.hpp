// The kernels that the benchmark steps through.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::tests {

struct SampleWorkload {
  std::string_view name;
  // In blocks of 256. `threads` is a power of four.
  Trace (*trace)(std::uint32_t threads);
};

std::vector<SampleWorkload> workloads();

}  // namespace warpwalk::tests
