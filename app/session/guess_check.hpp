// Whether an error is the kernel's, or may have come of a launch that the user did not give.
#pragma once

#include "kernels/launch/runner.hpp"
#include "kernels/launch/spec/outline.hpp"
#include "visualizer/findings/finding.hpp"

namespace warpwalk::session {

// `request` has the outline's launch, and `found` is of its run. Throws InputError, which asks the user to
// check the launch, unless another launch would not have spared the kernel its errors.
void refuse_faulty_guess(const spec::Request& request, const spec::Outline& outline,
                         const findings::Findings& found, launch::Runner& runner);

// Drops the warnings that only say that our buffers are larger than the kernel needs, or that our data is
// unfit.
void drop_warnings_of_guess(const spec::Outline& outline, findings::Findings& found);

}  // namespace warpwalk::session
