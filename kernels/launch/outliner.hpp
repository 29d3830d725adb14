// Finds an input's headers, and a source file's kernels and parameters, with no launch flags needed.
#pragma once

#include "kernels/launch/planner.hpp"
#include "kernels/launch/spec/outline.hpp"

namespace warpwalk {

// Fills `outline`, and completes the launch of a source file in `request`, so that it can run as it is. Not
// for a trace. Throws InputError, such as the compiler's, and leaves in `outline` what it had learnt by then.
void outline_input(Request& request, Outline& outline, Remarks& remarks);

}  // namespace warpwalk
