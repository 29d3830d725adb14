#include "kernels/base/error.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "messages/files.hpp"

namespace warpwalk::inline base {
namespace {

Message with_places(const std::vector<Diagnostic>& diagnostics) {
  Message all;
  for (const auto& [file, line, message] : diagnostics)
    all = all.empty() && file.empty()
              ? message
              : msg::located(all, file, line == 0 ? "" : std::to_string(line), message);
  return all;
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic, Audience audience) {
  return with_places({diagnostic}).text(audience);
}

InputError::InputError(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(with_places(diagnostics).text()), diagnostics_(std::move(diagnostics)) {}

InputError::InputError(Cause cause) : InputError("", 0, std::move(cause)) {}

InputError::InputError(std::string file, int line, Cause cause)
    : InputError(std::vector<Diagnostic>{{std::move(file), line, std::move(cause)}}) {}

Message InputError::message() const { return with_places(diagnostics_); }

void internal_error(const char* what, std::source_location where) {
  throw std::logic_error(fmt::format("a bug in warpwalk ({}:{}): {}",
                                     std::filesystem::path(where.file_name()).filename().string(),
                                     where.line(), what));
}

}  // namespace warpwalk::inline base
