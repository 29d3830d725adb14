// Guards that follow the values of unset variables through a thread's registers, in every block. They raise
// `unset_variable` where such a value is used, and `unset_suspect` where they lose sight of it.
#pragma once

#include "kernels/compiler/lower/program.hpp"

namespace warpwalk::lower {

// What a register of this type holds before anything writes it.
inline Value unwritten_value(Type type) {
  return constant(type == Type::pred ? 1
                                     : truncate(Bits{unwritten_byte} * 0x0101010101010101, size_of(type)));
}

// Call it once the program has its sites, to which it adds what the replay needs to follow such values too.
// A kernel whose variables all have values gets no further instruction.
void guard_unset_values(Program& program);

}  // namespace warpwalk::lower
