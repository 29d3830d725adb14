#include "kernels/compiler/lower/register_use.hpp"

#include <algorithm>

namespace warpwalk::lower {
namespace {

bool writes_first_operand(const ptx::Instruction& instruction) {
  if (instruction.name == "bar" || instruction.name == "barrier") {
    return std::ranges::find(instruction.modifiers, "red") != instruction.modifiers.end();
  }
  return !instruction.operands.empty() && instruction.name != "call" && instruction.name != "nanosleep" &&
         instruction.operands[0].kind != OperandKind::address;
}

void note_mention(const ptx::Operand& operand, std::uint32_t at, RegisterUse& use) {
  for (const ptx::Operand& item : operand.items) note_mention(item, at, use);
  if (operand.kind != OperandKind::reg) return;
  use.first_mention[operand.index] = std::min(use.first_mention[operand.index], at);
  use.last_mention[operand.index] = at;
}

void note_pieces(const ptx::Instruction& instruction, RegisterUse& use) {
  const bool is_load = instruction.name == "ld";
  if ((!is_load && instruction.name != "st") || instruction.operands.size() != 2 ||
      instruction.modifiers.empty()) {
    return;
  }
  const ptx::Operand& address = instruction.operands[is_load ? 1 : 0];
  const std::optional<ptx::Type> type = ptx::type_named(instruction.modifiers.back());
  if (!type || address.kind != OperandKind::address || address.items[0].kind != OperandKind::variable) return;
  const std::size_t parts = members_of(instruction.operands[is_load ? 0 : 1]).size();
  for (std::uint32_t k = 0; k < parts; ++k) {
    const auto offset = static_cast<std::uint32_t>(address.bits) + (k * size_of(*type));
    std::uint32_t& size = use.parameter_pieces[address.items[0].index][offset];
    size = std::max(size, size_of(*type));
  }
}

}  // namespace

std::vector<ptx::Operand> members_of(const ptx::Operand& operand) {
  return operand.kind == OperandKind::group ? operand.items : std::vector{operand};
}

std::uint32_t moved_register(const ptx::Instruction& instruction) {
  const auto is_register = [](const ptx::Operand& operand) { return operand.kind == OperandKind::reg; };
  const bool moves = instruction.name == "mov" && instruction.operands.size() == 2 &&
                     std::ranges::all_of(instruction.operands, is_register);
  return moves ? instruction.operands[1].index : no_index;
}

RegisterUse::RegisterUse(const ptx::Function& function)
    : writers(function.registers.size()),
      first_mention(function.registers.size(), no_index),
      last_mention(function.registers.size()),
      parameter_pieces(function.variables.size()),
      address_taken(function.variables.size()) {
  for (std::uint32_t at = 0; at < function.instructions.size(); ++at) {
    const ptx::Instruction& instruction = function.instructions[at];
    note_mention(instruction.guard, at, *this);
    note_pieces(instruction, *this);
    for (const ptx::Operand& operand : instruction.operands) {
      note_mention(operand, at, *this);
      if (operand.kind == OperandKind::variable) address_taken[operand.index] = true;
      if (operand.kind != OperandKind::label || operand.index > at) continue;
      for (std::size_t reg = 0; reg < last_mention.size(); ++reg) {
        if (first_mention[reg] < operand.index && last_mention[reg] >= operand.index) last_mention[reg] = at;
      }
    }
    if (!writes_first_operand(instruction)) continue;
    for (const ptx::Operand& result : members_of(instruction.operands[0])) {
      if (result.kind == OperandKind::reg) writers[result.index].push_back(at);
    }
  }
}

}  // namespace warpwalk::lower
