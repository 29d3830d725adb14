// A launch's grid, block and shared memory, held to CUDA's limits so that both devices refuse alike.
#pragma once

#include "kernels/launch/spec/recipe.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk {

// With no arguments yet. A size that was not given is 1. Throws InputError.
LaunchConfig launch_shape(const RecipeLaunch& launch, const NamedValues& names);

}  // namespace warpwalk
