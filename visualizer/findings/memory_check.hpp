// A program that fails for want of memory that a real card has is past our limit, and has no bug.
#pragma once

#include "kernels/trace/trace.hpp"

namespace warpwalk::findings {

// Throws InputError for such a program, unless it copes.
void refuse_if_short_of_memory(const Trace& trace);

}  // namespace warpwalk::findings
