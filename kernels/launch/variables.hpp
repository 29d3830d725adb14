// Gives __constant__ and __device__ variables other contents than the source does.
#pragma once

#include <vector>

#include "kernels/launch/data/contents.hpp"
#include "kernels/launch/spec/outline.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk {

bool names_a_variable(const Code& code, const std::string& name);

// Changes plan.variables. Throws InputError.
void set_variable(Plan& plan, const Given& given, DataContext& context);

}  // namespace warpwalk
