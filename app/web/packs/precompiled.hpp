// NVRTC's builds of a site's own kernels, with which a page needs no compiler.
#pragma once

#include <string>

#include "kernels/base/files.hpp"
#include "kernels/compiler/compilation.hpp"
#include "kernels/compiler/kernel_code.hpp"

namespace warpwalk::packs {

// What ptxas made of a kernel.
struct AssembledKernel {
  std::string symbol;
  int architecture = 0;
  compiler::KernelResources resources;
  std::vector<std::string> sass;
  std::vector<Place> places;  // One for each of those lines.
};

struct Precompiled {
  compiler::Compiled compiled;
  compiler::SourceFacts facts;             // Of a debug build.
  std::vector<AssembledKernel> assembled;  // Of an optimised one.
};

// Where a site keeps this request's build, if it has one. It depends on the names and the text of the source
// and its headers, and not on their folder. One optimised build serves every architecture.
Files::Path precompiled_path(const compiler::CompileRequest& request, const Files& files);

std::string encode(const Precompiled& build);
Precompiled decode_precompiled(std::string_view bytes);  // Throws InputError.

}  // namespace warpwalk::packs
