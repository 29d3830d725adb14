// The stand-ins for headers that both compilers get. Their texts are in `shims`.
#pragma once

#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::compiler {

// The shim that is included ahead of every source.
constexpr const char* prelude_name = "warpwalk_prelude.cuh";

// The one that follows it, ahead of an OpenCL source.
constexpr const char* opencl_name = "warpwalk_opencl.cuh";

// Each under the name that an #include gives.
std::vector<SourceFile> common_shims();

}  // namespace warpwalk::compiler
