// What a request's input is: a trace, or something to run.
#pragma once

#include "kernels/launch/spec/recipe.hpp"

namespace warpwalk {

// Throws InputError if it is one, and the request has flags that could only change a new run.
bool names_a_trace(const Request& request);

// For a source file, launch file or catalog name. Throws InputError, also for flags that do not suit it.
Recipe recipe_for(const Request& request);

}  // namespace warpwalk
