// What nvcc, the host's compiler and the linker print, as diagnostics at the user's own lines.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/runtime/program_build.hpp"

namespace warpwalk {

class LogReader {
 public:
  // `folder` is where the tool ran. Keeps references to `log` and `files`.
  LogReader(std::string_view log, std::filesystem::path folder, const ProgramFiles& files)
      : log_(log), folder_(std::move(folder)), files_(files) {}

  // Neither is ever empty. An error with no line of the user's is laid on `source`.
  [[nodiscard]] std::vector<Diagnostic> errors(const std::string& source) const;
  [[nodiscard]] std::vector<Diagnostic> link_errors() const;

  [[nodiscard]] std::vector<Diagnostic> warnings() const;

 private:
  [[nodiscard]] std::vector<Diagnostic> entries(std::string_view severity) const;
  [[nodiscard]] std::string users_name(std::string_view path) const;

  std::string_view log_;
  std::filesystem::path folder_;
  const ProgramFiles& files_;
};

// The files that a make rule from -MD depends on.
std::vector<std::string> dependencies_in(std::string_view rule);

// "util/check.h" for "in1/util/check.h".
std::string header_name(std::string_view path);

}  // namespace warpwalk
