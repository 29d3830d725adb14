// What a request's input is: a saved trace, a whole program, or kernels to launch.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/launch/spec/recipe.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::launch {

enum class InputKind : std::uint8_t {
  trace,
  program,  // A source with main() and no launch.
  kernel,   // Any other source, a launch file, or a name in the catalog.
};

bool is_trace_file(const std::string& input);

// These throw InputError, also if the request has what its input has no use for.
InputKind input_kind(const spec::Request& request, const Files& files);
Trace saved_trace(const spec::Request& request, const Files& files);
spec::Recipe recipe_for(const spec::Request& request, const Files& files);  // For a kernel.

}  // namespace warpwalk::launch
