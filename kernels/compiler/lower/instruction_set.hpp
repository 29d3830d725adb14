// The PTX instructions that can be traced, and the modifiers that each may carry besides its types.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "kernels/trace/kernel.hpp"

namespace warpwalk::lower {

// Which part of the lowering takes the instruction.
enum class Family : std::uint8_t { compute, carry, move, memory, atomic, space, sync, warp, control };

struct Opcode {
  std::string_view name;
  Family family = Family::compute;
  std::string_view modifiers;  // Separated by spaces.
  std::uint32_t inputs = 0;    // Of a compute or carry instruction, at least.
  Operation operation = Operation::other;

  [[nodiscard]] bool allows(std::string_view modifier) const;
};

std::span<const Opcode> supported_opcodes();

// Null if it is not supported.
const Opcode* find_opcode(std::string_view name);

}  // namespace warpwalk::lower
