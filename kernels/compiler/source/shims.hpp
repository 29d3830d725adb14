// Stand-ins for the standard headers, which NVRTC lacks, so that files written for nvcc compile unchanged.
#pragma once

#include <vector>

#include "kernels/compiler/common_shims.hpp"

namespace warpwalk::source {

std::vector<SourceFile> shim_headers();

}  // namespace warpwalk::source
