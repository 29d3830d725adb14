// What to tell someone whose arguments do not fit the kernel.
#pragma once

#include <string>

#include "kernels/launch/spec/recipe.hpp"
#include "kernels/ptx/signature.hpp"

namespace warpwalk {

// A few lines: the kernel's parameters, then a command or an "args" object to copy. Keeps what was given
// right. `threads` is the size of the launch.
std::string kernel_usage(const Recipe& recipe, const RecipeLaunch& launch, const KernelSignature& kernel,
                         std::uint64_t threads);

}  // namespace warpwalk
