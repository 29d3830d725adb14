// Finds the accesses whose constant index lies outside a local array.
//
// NVRTC folds such an index into an offset from the frame, where it looks like an access to a neighbour. Its
// warning says that a line has one, and not just an end pointer. clang says which array and index.
#pragma once

#include <cstdint>
#include <map>

#include "kernels/compiler/lower/lower.hpp"
#include "kernels/compiler/lower/source_map.hpp"

namespace warpwalk::lower {

// By instruction, the variable of the source map that it overruns.
using LocalOverruns = std::map<std::uint32_t, std::uint32_t>;

LocalOverruns find_local_overruns(const Context& context, const ptx::Function& function,
                                  const SourceMap& source);

}  // namespace warpwalk::lower
