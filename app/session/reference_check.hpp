// Runs a reference kernel for the results that another should give, and makes sure that it can be trusted.
#pragma once

#include "kernels/launch/runner.hpp"

namespace warpwalk::session {

// Does nothing unless the request, which is for a kernel, names a reference. `trace` is the request's. Throws
// InputError, also if the reference has an error finding.
void expect_as_reference(const spec::Request& request, launch::Runner& runner, Trace& trace,
                         launch::Remarks& remarks);

}  // namespace warpwalk::session
