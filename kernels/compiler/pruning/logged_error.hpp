// An error in a compiler's log, whichever compiler it is.
#pragma once

#include <string>
#include <vector>

#include "kernels/base/add_once.hpp"
#include "kernels/base/error.hpp"

namespace warpwalk::pruning {

struct LoggedError {
  Diagnostic diagnostic;           // With advice, where the cause is known.
  std::string said;                // The compiler's own words.
  std::vector<Diagnostic> places;  // The user's lines that led to it, innermost first, with no messages.
  std::string library_file;        // The header in which it arose, unless that is the user's.
  bool is_in_instance = false;     // One of the request's instantiations led to it.
  bool is_host_code = false;
  std::size_t column = 0;  // From 0, in the text that was compiled.
};

// Each once. Host code sets off a flood of other errors, so its first stands for them all.
inline std::vector<Diagnostic> diagnostics_of(const std::vector<LoggedError>& errors) {
  std::vector<Diagnostic> diagnostics;
  for (const LoggedError& error : errors) {
    if (error.is_host_code) return {error.diagnostic};
    add_once(diagnostics, error.diagnostic);
  }
  return diagnostics;
}

}  // namespace warpwalk::pruning
