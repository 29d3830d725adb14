// Which of a file's kernels a launch means.
#pragma once

#include <string>
#include <vector>

#include "kernels/launch/spec/recipe.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk {

// `kernel` has its parameters filled in. `instantiations` is what the code was compiled with.
// Throws InputError.
const KernelSignature& choose_kernel(const Code& code, const Given& kernel,
                                     const std::vector<std::string>& instantiations);

}  // namespace warpwalk
