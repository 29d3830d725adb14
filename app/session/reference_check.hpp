// Settles what a kernel's results should be. It runs a reference kernel for them, if that can be trusted.
#pragma once

#include "kernels/launch/runner.hpp"

namespace warpwalk::session {

// `trace` is the request's, which is for a kernel. If it lacks the block that wrote its first wrong element,
// it is made again. Throws InputError, also if the reference has an error finding.
void settle_expectations(const spec::Request& request, launch::Runner& runner, Trace& trace,
                         launch::Remarks& remarks);

}  // namespace warpwalk::session
