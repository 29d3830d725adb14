// What to tell someone whose arguments do not fit the kernel.
#pragma once

#include <string>

#include "kernels/launch/spec/recipe.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk::launch {

// A few lines: the kernel's parameters, then a command or an "args" object to copy. Keeps what was given
// right.
std::string kernel_usage(const spec::Recipe& recipe, const spec::RecipeLaunch& launch, const run::Code& code,
                         const ptx::KernelSignature& kernel, const LaunchConfig& shape);

}  // namespace warpwalk::launch
