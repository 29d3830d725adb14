// CUDA C++ to PTX, through NVRTC. Needs no GPU.
#pragma once

#include "kernels/compiler/compilation.hpp"

namespace warpwalk::source {

// Results are cached on disk by content. Throws InputError with the compiler's errors, each at its file and
// line.
compiler::Compiled compile(const compiler::CompileRequest& request);

}  // namespace warpwalk::source
