// The host's own clocks leave no call in a trace, so whether a loop reads one is told from its source.
#pragma once

#include "kernels/trace/trace.hpp"

namespace warpwalk {

// Whether the innermost loop round this line, or else its function, mentions a clock or a timer.
bool is_in_timed_loop(const Trace& trace, Place place);

}  // namespace warpwalk
