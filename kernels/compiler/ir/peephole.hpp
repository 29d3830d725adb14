// The last passes over an optimised function's PTX, which a back end would have made.
#pragma once

#include <string>
#include <string_view>

namespace warpwalk::ir {

// Starts each line of inline PTX whose use of its registers is not known.
constexpr char opaque_mark = '\t';

// Follows a load or a store, with its alignment, if it may become a part of a vector.
constexpr std::string_view alignment_mark = " //";

// Joins neighbouring loads and stores into vectors, and removes unused results, needless copies, jumps to the
// next line and unused labels. `body` has one statement a line.
std::string peephole(std::string_view body);

}  // namespace warpwalk::ir
