// Finds the user's headers that a source may include. NVRTC does not say what it read, and the cache must
// know. Conditions and comments are ignored, so the answer may hold too much but never too little.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/source/compile.hpp"

namespace warpwalk::source {

struct IncludeLine {
  std::string name;  // Empty where a macro gives it.
  bool quoted = false;
  int line = 0;
};

std::vector<IncludeLine> include_lines(std::string_view text);

// The path between marks that an #include takes.
std::string include_spelling(const std::string& path);

// Where the user's header is, if anywhere. `home` is the folder of the file that includes it, and `folders`
// is what search_folders() gives.
std::optional<std::filesystem::path> find_header(const IncludeLine& include,
                                                 const std::filesystem::path& home,
                                                 const std::vector<std::filesystem::path>& folders);

struct UserHeaders {
  std::vector<SourceFile> files;  // Each named as it was included.
  bool complete = true;           // False if only a preprocessor could tell what else is read.
};

UserHeaders find_user_headers(const compiler::CompileRequest& request);

}  // namespace warpwalk::source
