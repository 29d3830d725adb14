// The launch form's fields for the right results: expected values, their tolerance, and a reference kernel.
#pragma once

#include <vector>

#include "app/session/editing/launch_form.hpp"

namespace warpwalk::editing {

// One for each value that is given and each other array that the kernel may write, then the rest.
std::vector<FormField> expected_fields(const spec::KernelOutline& kernel, const spec::ExpectedSpec& given);

spec::ExpectedSpec expected_in(const std::vector<FormField>& fields);

}  // namespace warpwalk::editing
