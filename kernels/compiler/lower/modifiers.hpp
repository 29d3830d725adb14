// Reads an instruction's modifiers and action as the enumerations that the rules and the trace use.
#pragma once

#include <string>
#include <string_view>

#include "kernels/compiler/lower/program.hpp"
#include "kernels/compiler/lower/rules.hpp"

namespace warpwalk::lower {

Scope scope_of(const Instruction& instruction);

// The modifier that names what an atomic or a reduction does, such as "add" or "cas". Empty if there is none.
std::string operation_word(const Instruction& instruction);
Operation operation_named(std::string_view word);

ShuffleMode shuffle_mode(const Instruction& shuffle);
AccessKind access_kind(const Instruction& access);

// Of an instruction that may overflow.
Arithmetic arithmetic_of(const Instruction& instruction);

}  // namespace warpwalk::lower
