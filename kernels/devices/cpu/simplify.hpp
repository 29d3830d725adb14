// Debug PTX spends half its instructions on moves and on spelling out addresses. This shortens a program for
// the interpreter. Every access, guard and record stays, in order, so a trace cannot tell.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/compiler/lower/program.hpp"

namespace warpwalk::cpu {

using lower::Action;
using lower::Instruction;
using lower::Type;
using lower::Value;

struct Simplified {
  // Those that transfer control lead to positions in this list. An atomic has a result only if it is read.
  std::vector<Instruction> instructions;
  std::vector<std::uint32_t> sites;  // Where each was in the program.
  // Reads of arguments and of special registers that never change in a thread, to be made before it starts.
  std::vector<Instruction> presets;
  std::uint32_t register_count = 0;
  std::vector<std::uint32_t> read_before_written;  // Registers for which some path may do so.
};

Simplified simplify(const lower::Program& program);

}  // namespace warpwalk::cpu
