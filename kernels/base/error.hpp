// The two kinds of trouble that stop a command: input that cannot be used, and a bug of our own.
// A bug in the user's kernel is neither; it is part of the trace.
#pragma once

#include <source_location>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "kernels/base/message.hpp"

namespace warpwalk::inline base {

struct Diagnostic {
  std::string file;  // Empty where no file is at fault.
  int line = 0;      // 0 where no line is.
  Message message;

  bool operator==(const Diagnostic&) const = default;
};

// "file:line: message", less the parts that are absent.
std::string to_string(const Diagnostic& diagnostic, Audience audience = {});

// What an error says. Text does not convert to it, so a sentence cannot be written where it is thrown.
struct Cause : Message {
  Cause(Message message) : Message(std::move(message)) {}  // NOLINT(google-explicit-constructor)
};

// what() holds the diagnostics, one a line, as the command line words them.
class InputError : public std::runtime_error {
 public:
  explicit InputError(std::vector<Diagnostic> diagnostics);
  explicit InputError(Cause cause);
  InputError(std::string file, int line, Cause cause);

  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  // All of them with their places, to nest in another message.
  [[nodiscard]] Message message() const;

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

template <typename Visit>
void visit_fields(Visit& visit, Diagnostic& diagnostic) {
  visit(diagnostic.file, diagnostic.line, diagnostic.message);
}

}  // namespace warpwalk::inline base
