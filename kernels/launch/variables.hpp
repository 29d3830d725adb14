// Gives __constant__ and __device__ variables other contents than the source does.
#pragma once

#include "kernels/launch/data/contents.hpp"
#include "kernels/launch/spec/outline.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk::launch {

bool names_a_variable(const run::Code& code, const std::string& name);

// Changes plan.variables. Throws InputError.
void set_variable(run::Plan& plan, const spec::InputValue& given, data::DataContext& context);

}  // namespace warpwalk::launch
