// Parses the declaration of a variable or parameter, with its initial value.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/ptx/lexer.hpp"
#include "kernels/compiler/ptx/module.hpp"

namespace warpwalk::ptx {

// "ld.param.u64" and ".reg.f32" in their parts.
std::vector<std::string> split_at_dots(std::string_view word);

// The state space that a directive such as ".shared" opens with, if any.
std::optional<StateSpace> space_of_directive(std::string_view word);

// Starts at the state space, and stops before the "," or ")" that follows.
Variable parse_parameter(Lexer& lexer);

// A statement that declares one or more, with its ";".
std::vector<Variable> parse_variables(Lexer& lexer);

}  // namespace warpwalk::ptx
