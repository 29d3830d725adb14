// Writes debug entries as the DWARF sections of a PTX file, for ptx::DebugInfo to read.
#pragma once

#include <string>
#include <vector>

#include "kernels/compiler/ptx/debug_info.hpp"

namespace warpwalk::ir {

// The first entry is the root. A function's `symbol` is its name in the PTX.
std::string dwarf_sections(const std::vector<ptx::DebugEntry>& entries);

}  // namespace warpwalk::ir
