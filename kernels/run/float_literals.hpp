// The compiler stores a literal such as 1.5f as an integer. In shared memory that is declared as words, only
// the loads show that it is a float.
#pragma once

#include "kernels/trace/trace.hpp"

namespace warpwalk::run {

// Gives those stores their floating type, going by the start of each kernel's first launch.
void retype_float_literals(Trace& trace);

}  // namespace warpwalk::run
