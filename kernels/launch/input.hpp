// What a request's input is: a trace, or something to run.
#pragma once

#include "kernels/launch/spec/recipe.hpp"
#include "kernels/runtime/program_build.hpp"

namespace warpwalk {

// Throws InputError if it is one, and the request has flags that could only change a new run.
bool names_a_trace(const Request& request);

// Whether the input is a source with main() and has no launch flags. Throws InputError if it is not, and the
// request has what only a program takes.
bool is_whole_program(const Request& request);

ProgramSources program_sources(const Request& request);

// For a source file, launch file or catalog name. Throws InputError, also for flags that do not suit it.
Recipe recipe_for(const Request& request);

}  // namespace warpwalk
