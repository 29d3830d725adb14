// Gives __constant__ and __device__ variables other contents than the source does.
#pragma once

#include <vector>

#include "kernels/launch/data/contents.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk {

// Whether `name` is `whole` itself, or a member or element of it: "box.low" and "box[2]" are within "box".
bool is_within(std::string_view name, std::string_view whole);

bool names_a_variable(const Code& code, const std::string& name);

// Changes plan.variables. Throws InputError.
void set_variable(Plan& plan, const Given& given, DataContext& context);

}  // namespace warpwalk
