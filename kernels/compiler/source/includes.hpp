// Finds the user's headers that a source may include. NVRTC does not say what it read, and the cache must
// know. Conditions and comments are ignored, so the answer may hold too much but never too little.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/pruning/header_search.hpp"
#include "kernels/compiler/source/compile.hpp"

namespace warpwalk::source {

using pruning::IncludeLine;

std::vector<IncludeLine> include_lines(std::string_view text);

struct UserHeaders {
  std::vector<SourceFile> files;  // Each named as it was included.
  bool complete = true;           // False if only a preprocessor could tell what else is read.
};

UserHeaders find_user_headers(const compiler::CompileRequest& request);

}  // namespace warpwalk::source
