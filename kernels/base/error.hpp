// The two kinds of trouble that stop a command: input that cannot be used, and a bug of our own.
// A bug in the user's kernel is neither; it is part of the trace.
#pragma once

#include <source_location>
#include <stdexcept>
#include <string>
#include <vector>

namespace warpwalk {

struct Diagnostic {
  std::string file;  // Empty where no file is at fault.
  int line = 0;      // 0 where no line is.
  std::string message;

  bool operator==(const Diagnostic&) const = default;
};

// "file:line: message", less the parts that are absent.
std::string to_string(const Diagnostic& diagnostic);

// what() holds the diagnostics, one a line.
class InputError : public std::runtime_error {
 public:
  explicit InputError(std::vector<Diagnostic> diagnostics);
  explicit InputError(std::string message);
  InputError(std::string file, int line, std::string message);

  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

[[noreturn]] void internal_error(const char* what,
                                 std::source_location where = std::source_location::current());

// Checks an assumption of our own, in every build type. Throws std::logic_error.
inline void require(bool holds, const char* what,
                    std::source_location where = std::source_location::current()) {
  if (!holds) internal_error(what, where);
}

}  // namespace warpwalk
