// What NVRTC, nvcc, the host's compiler and the linker print, as diagnostics at the user's own lines.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/compiler/pruning/logged_error.hpp"
#include "kernels/compiler/source/file_names.hpp"

namespace warpwalk::source {

// Tells which file a path in a log means.
using FileNamer = std::function<NamedFile(std::string_view path)>;

using pruning::LoggedError;

// Neither is ever empty. An error with no line of the user's is laid on the source.
std::vector<LoggedError> errors_in(std::string_view log, const compiler::CompileRequest& request,
                                   const FileNamer& name);
std::vector<Diagnostic> link_errors_in(std::string_view log, const std::string& source,
                                       const FileNamer& name);

// In the compiler's own words. Those about a library's own code are left out.
std::vector<Diagnostic> warnings_in(std::string_view log, const FileNamer& name);

// Whether some error is of a kind that a later architecture may fix. Most mistakes are not.
bool may_need_later_architecture(std::string_view log);

}  // namespace warpwalk::source
