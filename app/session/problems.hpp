// Errors as the panels show them.
#pragma once

#include "app/session/workspace.hpp"
#include "kernels/base/files.hpp"

namespace warpwalk::session {

// Each with its line, as its file has it now.
std::vector<Problem> quoted_problems(const std::vector<Diagnostic>& errors, const Files& files);

}  // namespace warpwalk::session
