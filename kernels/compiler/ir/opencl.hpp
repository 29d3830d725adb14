// An OpenCL source and its headers, as CUDA for clang.
#pragma once

#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::ir {

// Goes ahead of such a source. Every function of OpenCL C's is one for the device.
constexpr std::string_view opencl_opening =
    "#pragma clang force_cuda_host_device begin\n#include <warpwalk_opencl.cuh>\n";

// `defines` are the request's, with the sizes of its __local arguments.
void rewrite_opencl(std::vector<SourceFile>& files, const std::vector<std::string>& defines);

}  // namespace warpwalk::ir
