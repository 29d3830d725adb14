// What NVRTC, nvcc, the host's compiler and the linker print, as diagnostics at the user's own lines.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/compiler/source/file_names.hpp"

namespace warpwalk::source {

// Tells which file a path in a log means.
using FileNamer = std::function<NamedFile(std::string_view path)>;

struct LoggedError {
  Diagnostic diagnostic;           // With advice, where the cause is known.
  std::string said;                // The compiler's own words.
  std::vector<Diagnostic> places;  // The user's lines that led to it, innermost first, with no messages.
  std::string library_file;        // The header in which it arose, unless that is the user's.
  bool is_in_instance = false;     // One of the request's instantiations led to it.
  bool is_host_code = false;
  std::size_t column = 0;  // From 0, in the text that was compiled.
};

// Neither is ever empty. An error with no line of the user's is laid on the source.
std::vector<LoggedError> errors_in(std::string_view log, const compiler::CompileRequest& request,
                                   const FileNamer& name);
std::vector<Diagnostic> link_errors_in(std::string_view log, const std::string& source,
                                       const FileNamer& name);

// Each once. Host code sets off a flood of other errors, so its first stands for them all.
std::vector<Diagnostic> diagnostics_of(const std::vector<LoggedError>& errors);

// In the compiler's own words. Those about a library's own code are left out.
std::vector<Diagnostic> warnings_in(std::string_view log, const FileNamer& name);

// Whether some error is of a kind that a later architecture may fix. Most mistakes are not.
bool may_need_later_architecture(std::string_view log);

}  // namespace warpwalk::source
