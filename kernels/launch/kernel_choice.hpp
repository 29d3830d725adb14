// Which of a file's kernels a launch means.
#pragma once

#include <string>
#include <vector>

#include "kernels/launch/spec/recipe.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk::launch {

// `kernel` has its parameters filled in. `instantiations` is what the code was compiled with.
// Throws InputError.
const ptx::KernelSignature& choose_kernel(const run::Code& code, const spec::InputValue& kernel,
                                          const std::vector<std::string>& instantiations);

// For each of Code::kernels, a name that choose_kernel() takes to mean it alone.
std::vector<std::string> kernel_names(const run::Code& code);

// "fold<...>" for each template kernel that nothing instantiates.
std::vector<std::string> unused_templates(const run::Code& code);

// Comments become spaces, so that lines keep their numbers.
std::string without_comments(std::string text);

}  // namespace warpwalk::launch
