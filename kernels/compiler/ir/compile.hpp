// Compiles a kernel with a clang that has no NVPTX back end and no toolkit. The caller runs clang:
//
//   const ClangJob job = job_for(request, files);
//   const Translated translated = translate(job, run_clang(job));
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
  compiler::Compiled compiled;  // A debug build, whose PTX is for the CPU device only.
  compiler::SourceFacts facts;
};

// Throws InputError, for clang's errors and for what cannot be translated.
Translated translate(const ClangJob& job, const ClangOutput& output);

using RunClang = std::function<ClangOutput(const ClangJob&)>;

// Throws InputError. What `run_clang` throws passes through.
Translated compile(const compiler::CompileRequest& request, const Files& files, const RunClang& run_clang);

}  // namespace warpwalk::ir
