// A run with nothing left to decide: the compiled code, the buffers with their contents, and the launches.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/compiler/compilation.hpp"
#include "kernels/compiler/ptx/signature.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::ptx {
struct Module;
}

namespace warpwalk::run {

// A debug build, parsed.
struct Code {
  compiler::Compiled compiled;
  std::shared_ptr<const ptx::Module> module;
  std::vector<ptx::KernelSignature> kernels;
  std::vector<ptx::ModuleVariable> variables;
  compiler::LazyFacts facts;
  Language language = Language::cuda;
};

// Throws InputError.
std::shared_ptr<const Code> load_code(
    const compiler::CompileRequest& request, compiler::Compiled compiled,
    const std::function<compiler::LazyFacts(const compiler::CompileRequest&)>& facts_for);

struct PlannedLaunch {
  std::string symbol;
  LaunchConfig config;  // Within CUDA's limits on grids and blocks.
};

struct Plan {
  std::shared_ptr<const Code> code;
  std::vector<Array> buffers;  // The kth is at address_in(first_device_region + k).
  std::vector<ptx::ModuleVariable>
      variables;  // Those of the code's variables that start with other contents.
  std::vector<PlannedLaunch> launches;
};

}  // namespace warpwalk::run
