// A run with nothing left to decide: the compiled code, the buffers with their contents, and the launches.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/compile/compile.hpp"
#include "kernels/ptx/signature.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk {

namespace ptx {
struct Module;
}

// A debug build, parsed.
struct Code {
  Compiled compiled;
  std::shared_ptr<const ptx::Module> module;
  std::vector<KernelSignature> kernels;
  std::vector<ModuleVariable> variables;
};

// Throws InputError.
std::shared_ptr<const Code> load_code(Compiled compiled);

struct PlannedLaunch {
  std::string symbol;
  LaunchConfig config;  // Within CUDA's limits on grids and blocks.
};

struct Plan {
  std::shared_ptr<const Code> code;
  std::vector<Array> buffers;             // The kth is at address_in(first_device_region + k).
  std::vector<ModuleVariable> variables;  // Those of the code's variables that start with other contents.
  std::vector<PlannedLaunch> launches;
};

}  // namespace warpwalk
