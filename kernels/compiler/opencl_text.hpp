// Rewrites the parts of OpenCL C that no header can map onto CUDA: address spaces, whose meaning depends on
// where they stand, __local arguments, vector literals and shifts. Every line keeps its number.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/compilation.hpp"
#include "kernels/compiler/tokens.hpp"

namespace warpwalk::compiler {

// Stands where a typedef or a macro hides what __local applies to, so that only a use of it is an error.
constexpr std::string_view hidden_local = "__opencl_hidden_local";

// "float4", with any length that OpenCL has.
bool is_vector_type(std::string_view name);

// Whether the token is __kernel, in either spelling or through a macro.
using KernelMark = std::function<bool(const Token&)>;

std::string opencl_as_cuda(const std::string& text, const KernelMark& is_mark,
                           const std::vector<LocalSize>& sizes);

}  // namespace warpwalk::compiler
