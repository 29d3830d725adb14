// Says what to do about a compiler's or linker's error.
#pragma once

#include <string>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/compiler/pruning/source_tree.hpp"

namespace warpwalk::pruning {

// The error as it is, unless its words alone show the cause.
Message explain_compile_error(const std::string& error);
Message explain_undefined_symbol(std::string_view symbol);

// For an error that may come of compiling device code without its host code. One about two places gives a
// diagnostic for each.
std::vector<Diagnostic> with_remedy(Diagnostic error, const SourceTree& tree);

// For a part that leaves a brace open. The compiler would blame whatever comes next, or the end of the file.
Diagnostic unclosed_brace(const SourceTree::Part& part);

// The warning for a part that was left out because of `error`.
Diagnostic left_out_for(const SourceTree::Part& part, const Diagnostic& error);

// Those that were left out, less the system's own, which declare nothing for a kernel.
std::vector<std::string> missing_headers(const SourceTree& tree);

}  // namespace warpwalk::pruning
