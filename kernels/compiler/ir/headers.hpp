// The headers that stand in for CUDA's toolkit and the standard library. Their texts are in `include`, and in
// the shims that NVRTC gets.
#pragma once

#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::ir {

// Each under the name that an #include gives.
std::vector<SourceFile> own_headers();

}  // namespace warpwalk::ir
