// Compiles a kernel with a clang that has no NVPTX back end and no toolkit. The caller runs clang.
#pragma once

#include <functional>
#include <string>

#include "kernels/compiler/ir/clang_job.hpp"

namespace warpwalk::ir {

struct ClangOutput {
  std::string ir;   // Empty if it failed.
  std::string log;  // Its standard error.
};

struct Translated {
  compiler::Compiled compiled;  // Its PTX is for the CPU device only.
  compiler::SourceFacts facts;  // Of a debug build.
};

using RunClang = std::function<ClangOutput(const ClangJob&)>;

// Host code is left out, and so is device code with errors that the wanted kernels do not use. Most sources
// take one run of clang. An optimised build that cannot be translated gives way to the debug build, whose PTX
// says so in its .target. Throws InputError. What `run_clang` throws passes through.
Translated compile(const compiler::CompileRequest& request, const Files& files, const RunClang& run_clang);

}  // namespace warpwalk::ir
