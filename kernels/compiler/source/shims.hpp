// Stand-ins for the standard headers, which NVRTC lacks, so that files written for nvcc compile unchanged.
#pragma once

#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::source {

// The shim that is included ahead of every source.
constexpr const char* prelude_name = "warpwalk_prelude.cuh";

// The one that follows it, ahead of an OpenCL source.
constexpr const char* opencl_name = "warpwalk_opencl.cuh";

std::vector<SourceFile> shim_headers();

}  // namespace warpwalk::source
