#include "kernels/base/error.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

namespace warpwalk {
namespace {

std::string join_lines(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!text.empty()) text += '\n';
    text += to_string(diagnostic);
  }
  return text;
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic) {
  if (diagnostic.file.empty()) return diagnostic.message;
  if (diagnostic.line == 0) return fmt::format("{}: {}", diagnostic.file, diagnostic.message);
  return fmt::format("{}:{}: {}", diagnostic.file, diagnostic.line, diagnostic.message);
}

InputError::InputError(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(join_lines(diagnostics)), diagnostics_(std::move(diagnostics)) {}

InputError::InputError(std::string message) : InputError("", 0, std::move(message)) {}

InputError::InputError(std::string file, int line, std::string message)
    : InputError(std::vector<Diagnostic>{{std::move(file), line, std::move(message)}}) {}

void internal_error(const char* what, std::source_location where) {
  throw std::logic_error(fmt::format("a bug in warpwalk ({}:{}): {}",
                                     std::filesystem::path(where.file_name()).filename().string(),
                                     where.line(), what));
}

}  // namespace warpwalk
