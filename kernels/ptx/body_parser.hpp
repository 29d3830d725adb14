// Parses a function's body: its declarations, labels and instructions, in nested scopes.
#pragma once

#include "kernels/ptx/lexer.hpp"
#include "kernels/ptx/module.hpp"

namespace warpwalk::ptx {

// Starts at the opening brace. Shared variables go to the module, since a block has one of each.
void parse_body(Lexer& lexer, Function& function, Module& module);

}  // namespace warpwalk::ptx
