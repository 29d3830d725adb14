// Finds an input's headers, and a source file's kernels and parameters, with no launch flags needed.
#pragma once

#include "kernels/launch/planner.hpp"
#include "kernels/launch/spec/outline.hpp"

namespace warpwalk::launch {

// Fills `outline`. A source file can run with the launch that it then holds. Not for a trace. Throws
// InputError, such as the compiler's, and leaves in `outline` what it had learnt by then.
void outline_input(const spec::Request& request, const Platform& platform, spec::Outline& outline,
                   Remarks& remarks);

// What a compiled kernel takes, and what its source hints about its launch.
spec::KernelOutline outline_kernel(const run::Code& code, const ptx::KernelSignature& kernel,
                                   std::string name);

}  // namespace warpwalk::launch
