// Headers that map HIP onto CUDA, for NVRTC and nvcc alike.
#pragma once

#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::source {

// Each named as it is included: "hip/hip_runtime.h".
std::vector<SourceFile> hip_headers();

}  // namespace warpwalk::source
