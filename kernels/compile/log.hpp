// NVRTC's log, as diagnostics at the user's own lines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/compile/file_names.hpp"

namespace warpwalk {

struct LoggedError {
  Diagnostic diagnostic;
  std::vector<Diagnostic> places;  // The user's lines that led to it, innermost first, with no messages.
  std::string library_file;        // The header in which it arose, unless that is the user's.
  bool is_in_instance = false;     // One of the request's instantiations led to it.
  bool is_host_code = false;
};

// Never empty.
std::vector<LoggedError> errors_in(std::string_view log, const CompileRequest& request,
                                   const FileNames& names);

// Each once. Host code sets off a flood of other errors, so its first stands for them all.
std::vector<Diagnostic> diagnostics_of(const std::vector<LoggedError>& errors);

// Those about a library's own code are left out.
std::vector<Diagnostic> warnings_in(std::string_view log, const FileNames& names);

// Whether some error is of a kind that a later architecture may cure. Most mistakes are not.
bool may_need_later_architecture(std::string_view log);

}  // namespace warpwalk
