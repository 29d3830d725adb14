// NVRTC's log, as diagnostics at the user's own lines.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/compile/file_names.hpp"

namespace warpwalk {

// Never empty.
std::vector<Diagnostic> errors_in(std::string_view log, const CompileRequest& request,
                                  const FileNames& names);

// Those about a library's own code are left out.
std::vector<Diagnostic> warnings_in(std::string_view log, const FileNames& names);

// Whether some error is of a kind that a later architecture may cure. Most mistakes are not.
bool may_need_later_architecture(std::string_view log);

}  // namespace warpwalk
