// What clang prints, as diagnostics at the user's own lines.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/compiler/ir/clang_job.hpp"
#include "kernels/compiler/ir/module.hpp"
#include "kernels/compiler/pruning/logged_error.hpp"

namespace warpwalk::ir {

// Never empty. An error with no line of the user's is laid on the source.
std::vector<pruning::LoggedError> errors_in(std::string_view log, const ClangJob& job);

// Those about our own headers are left out. Those that the lowering reads are put in NVRTC's words.
std::vector<Diagnostic> warnings_in(std::string_view log, const ClangJob& job, const Module& module);

}  // namespace warpwalk::ir
