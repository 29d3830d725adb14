#include "kernels/compiler/pruning/header_search.hpp"

#include "kernels/compiler/text.hpp"

namespace warpwalk::pruning {

std::string include_spelling(const std::string& path) {
  return compiler::contains(path, "\"") ? '<' + path + '>' : '"' + path + '"';
}

std::optional<Files::Path> find_header(const IncludeLine& include, const Files::Path& home,
                                       const std::vector<Files::Path>& folders, const Files& files) {
  if (include.quoted && !home.empty() && files.is_file(home / include.name)) return home / include.name;
  // Beside the source, <vector> is more likely a compiled program than a header.
  const bool is_standard = !include.quoted && !Files::Path(include.name).has_extension();
  for (std::size_t k = is_standard ? 1 : 0; k < folders.size(); ++k) {
    if (files.is_file(folders[k] / include.name)) return folders[k] / include.name;
  }
  return std::nullopt;
}

HeaderSearch search_in(const Files& files, const compiler::CompileRequest& request) {
  std::vector<Files::Path> folders{files.absolute(request.folder.empty() ? "." : request.folder)};
  for (const Files::Path& folder : request.include_folders) folders.push_back(files.absolute(folder));
  const auto read = [&files, folders](const Files::Path& found) {
    const Files::Path path = found.lexically_normal();
    std::string name = path.lexically_relative(folders[0]).string();
    for (const Files::Path& folder : folders) {
      const std::string other = path.lexically_relative(folder).string();
      if (!other.empty() && (name.empty() || other.size() < name.size())) name = other;
    }
    return std::optional(SourceFile{name.empty() ? path.string() : name, files.source(path)});
  };
  return {&files, folders, [](const std::string& /*header*/) { return false; }, read};
}

}  // namespace warpwalk::pruning
