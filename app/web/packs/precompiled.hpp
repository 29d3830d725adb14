// NVRTC's builds of a site's own kernels, with which a page needs no compiler.
#pragma once

#include <string>

#include "kernels/base/files.hpp"
#include "kernels/compiler/compilation.hpp"

namespace warpwalk::packs {

struct Precompiled {
  compiler::Compiled compiled;
  compiler::SourceFacts facts;
};

// Where a site keeps this request's build, if it has one. It depends on the names and the text of the source
// and its headers, and not on their folder.
Files::Path precompiled_path(const compiler::CompileRequest& request, const Files& files);

std::string encode(const Precompiled& build);
Precompiled decode_precompiled(std::string_view bytes);  // Throws InputError.

}  // namespace warpwalk::packs
