#include "kernels/programs/build_log.hpp"

#include "kernels/compiler/text.hpp"
#include "messages/compiler.hpp"

namespace warpwalk::programs {

std::string header_name(std::string_view path) {
  return std::filesystem::path(path.starts_with("in") ? path.substr(path.find('/') + 1) : path)
      .lexically_normal()
      .string();
}

source::FileNamer program_file_namer(const std::filesystem::path& folder, const ProgramFiles& files) {
  return [folder, &files](std::string_view path) -> source::NamedFile {
    if (const auto file = files.find(folder / path)) return {files.files[*file].name, true};
    // A header is not among the files until its source has compiled.
    if (path.starts_with("in") && compiler::contains(path, "/")) return {header_name(path), true};
    return {std::filesystem::path(path).filename().string()};
  };
}

std::vector<Diagnostic> program_errors(std::vector<Diagnostic> errors) {
  constexpr std::size_t most_errors = 20;
  errors.resize(std::min(errors.size(), most_errors));
  errors.push_back({"", 0, msg::run_kernel_alone()});
  return errors;
}

std::vector<std::string> dependencies_in(std::string_view rule) {
  std::vector<std::string> paths(1);
  for (std::size_t at = rule.find(": ") + 1; at < rule.size(); ++at) {
    if (rule.substr(at, 2) == "\\ ") {
      paths.back() += rule[++at];
    } else if (!compiler::contains(" \t\n\\", rule.substr(at, 1))) {
      paths.back() += rule[at];
    } else if (!paths.back().empty()) {
      paths.emplace_back();
    }
  }
  std::erase(paths, "");
  return paths;
}

}  // namespace warpwalk::programs
