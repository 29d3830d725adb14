// NVRTC calls files by their paths on this machine. Traces are shared, so they get the names that the user
// wrote instead.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/pruning/header_search.hpp"
#include "kernels/compiler/source/compile.hpp"

namespace warpwalk::source {

// Where the request's #include lines look, in order, as absolute paths.
std::vector<std::filesystem::path> search_folders(const compiler::CompileRequest& request);

// What NVRTC is told that the source is called, since it looks for headers beside that path.
std::string source_path(const compiler::CompileRequest& request);

struct NamedFile {
  std::string name;
  bool is_users = false;
  const std::string* text = nullptr;  // Null for a file on disk.
};

class FileNames {
 public:
  // Keeps references to `request` and `shims`.
  FileNames(const compiler::CompileRequest& request, const std::vector<SourceFile>& shims,
            const std::filesystem::path& toolkit_headers);

  // `path` is as NVRTC gave it: in its log, in a .file directive or as __FILE__.
  [[nodiscard]] NamedFile identify(std::string_view path) const;

  // Keeps a reference to this.
  [[nodiscard]] pruning::HeaderSearch header_search() const;

  // A string literal, less the paths that __FILE__ put in it.
  [[nodiscard]] std::string rename_in(std::string literal) const;

 private:
  [[nodiscard]] bool is_provided(const std::string& header) const;

  const compiler::CompileRequest& request_;
  const std::vector<SourceFile>& shims_;
  std::string source_path_;
  std::vector<std::string> toolkit_prefixes_;
  std::vector<std::string> user_prefixes_;  // The longest first.
};

// Renames the files in the .file directives and __FILE__ strings of `ptx`. Fills in the result's ptx, files
// and file_numbers.
compiler::Compiled name_files(std::string_view ptx, const SourceFile& source, const FileNames& names);

}  // namespace warpwalk::source
