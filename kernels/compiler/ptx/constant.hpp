// Constant operands: a number, or arithmetic on whole numbers such as "WARP_SZ - 1" or "(1 << 4) | 2".
#pragma once

#include "kernels/compiler/ptx/lexer.hpp"

namespace warpwalk::ptx {

bool at_constant(const Lexer& lexer);

// Throws InputError for the rest of PTX's expressions: comparisons, casts and arithmetic on reals.
Operand parse_constant(Lexer& lexer);

// What follows a name, as "+8", "+-8" or "+4*2"; 0 if nothing does.
Bits parse_offset(Lexer& lexer);

}  // namespace warpwalk::ptx
