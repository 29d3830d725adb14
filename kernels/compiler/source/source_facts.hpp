// What a source means and its PTX does not show, as clang compiles it. That takes a second or more, so it is
// asked only when a verdict hangs on the answer.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "kernels/compiler/compilation.hpp"

namespace warpwalk::source {

// None if it is not installed.
std::optional<std::filesystem::path> find_clang();

compiler::LazyFacts facts_of(std::vector<compiler::CompileRequest> sources);
inline compiler::LazyFacts facts_of_source(const compiler::CompileRequest& source) {
  return facts_of({source});
}

}  // namespace warpwalk::source
