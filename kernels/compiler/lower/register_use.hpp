// Where a PTX function writes and reads its registers and parameters.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "kernels/compiler/ptx/module.hpp"

namespace warpwalk::lower {

using OperandKind = ptx::Operand::Kind;

struct RegisterUse {
  explicit RegisterUse(const ptx::Function& function);

  // By register.
  std::vector<std::vector<std::uint32_t>> writers;
  std::vector<std::uint32_t> first_mention;  // `no_index` if it has none.
  // If that is inside a loop that began after the first, the loop's end.
  std::vector<std::uint32_t> last_mention;

  // By variable. The pieces are the sizes that ld and st move, by offset.
  std::vector<std::map<std::uint32_t, std::uint32_t>> parameter_pieces;
  std::vector<bool> address_taken;
};

// The register that a plain move copies, or `no_index`.
std::uint32_t moved_register(const ptx::Instruction& instruction);

// An operand's items if it is a group, else the operand alone.
std::vector<ptx::Operand> members_of(const ptx::Operand& operand);

}  // namespace warpwalk::lower
