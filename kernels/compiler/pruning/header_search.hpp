// Where a source's #include lines lead.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/base/files.hpp"
#include "kernels/compiler/compilation.hpp"

namespace warpwalk::pruning {

struct IncludeLine {
  std::string name;  // Empty where a macro gives it.
  bool quoted = false;
  int line = 0;
};

// The path between marks that an #include takes.
std::string include_spelling(const std::string& path);

// Where the user's header is, if anywhere. `home` is the folder of the file that includes it, and `folders`
// starts with the source's.
std::optional<Files::Path> find_header(const IncludeLine& include, const Files::Path& home,
                                       const std::vector<Files::Path>& folders, const Files& files);

struct HeaderSearch {
  const Files* files = nullptr;
  std::vector<Files::Path> folders;
  // Whether the compiler has a header of this name without looking in those.
  std::function<bool(const std::string& header)> is_provided;
  // Under its name in diagnostics. None if it is the compiler's.
  std::function<std::optional<SourceFile>(const Files::Path& path)> read;
};

// For a compiler that provides nothing.
HeaderSearch search_in(const Files& files, const compiler::CompileRequest& request);

}  // namespace warpwalk::pruning
