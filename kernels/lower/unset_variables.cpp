// Each register that may be unset gets a flag, which moves carry along and any other use checks.
#include "kernels/lower/unset_variables.hpp"

#include "kernels/lower/lowering.hpp"

namespace warpwalk::lower {
namespace {

using Kind = ptx::Operand::Kind;

constexpr Bits unwritten_bits = Bits{unwritten_byte} * 0x0101010101010101;

void add_registers(const ptx::Operand& operand, std::set<std::uint32_t>& registers) {
  if (operand.kind == Kind::reg) registers.insert(operand.index);
  for (const ptx::Operand& item : operand.items) add_registers(item, registers);
}

bool writes(const RegisterUse& use, std::uint32_t reg, std::uint32_t at) {
  return std::ranges::binary_search(use.writers[reg], at);
}

std::set<std::uint32_t> registers_of(const ptx::Instruction& instruction) {
  std::set<std::uint32_t> registers;
  add_registers(instruction.guard, registers);
  for (const ptx::Operand& operand : instruction.operands) add_registers(operand, registers);
  return registers;
}

// `reg` is written only by moves, if at all, so no instruction both reads and writes it.
bool is_read_first(const ptx::Function& function, const RegisterUse& use, std::uint32_t reg) {
  std::vector<bool> seen(function.instructions.size());
  for (std::vector<std::uint32_t> starts{0}; !starts.empty();) {
    std::uint32_t at = starts.back();
    starts.pop_back();
    for (; at < seen.size() && !seen[at] && !writes(use, reg, at); ++at) {
      seen[at] = true;
      const ptx::Instruction& instruction = function.instructions[at];
      const bool may_mention = at >= use.first_mention[reg] && at <= use.last_mention[reg];
      if (may_mention && registers_of(instruction).contains(reg)) return true;
      const bool jumps = instruction.name == "bra" && !instruction.operands.empty();
      if (jumps) starts.push_back(instruction.operands[0].index);
      if ((jumps || instruction.name == "ret") && instruction.guard.kind == Kind::absent) break;
    }
  }
  return false;
}

}  // namespace

UnsetRegisters::UnsetRegisters(const ptx::Function& function, const RegisterUse& use,
                               const SourceMap& source) {
  if (source.register_names.empty()) return;
  for (std::uint32_t reg = 0; reg < use.writers.size(); ++reg) {
    const bool only_moves = std::ranges::all_of(use.writers[reg], [&](std::uint32_t at) {
      return function.instructions[at].name == "mov" && source.place_of[at];
    });
    if (use.first_mention[reg] != no_index && only_moves && is_read_first(function, use, reg))
      at_entry.insert(reg);
  }
  all = at_entry;
  for (std::size_t before = 0; before != all.size();) {
    before = all.size();
    for (const ptx::Instruction& instruction : function.instructions) {
      if (all.contains(moved_register(instruction))) all.insert(instruction.operands[0].index);
    }
  }
}

void Lowering::begin_unset_flags() {
  Instance& instance = here();
  if (instance.within_recursion) return;  // A call would have to save the flags.
  for (const std::uint32_t reg : instance.facts->unset.all) instance.unset_flags[reg] = own(Type::pred);
  for (const std::uint32_t reg : instance.facts->unset.at_entry) {
    builder_.compute(instance.unset_flags[reg], "mov.pred", {constant(1)});
    // So that both devices go wrong alike.
    const Value& value = instance.registers[reg];
    if (value.type != Type::pred) builder_.copy(value, constant(unwritten_bits), value.type);
  }
}

void Lowering::check_unset(const Value& flag, const std::string& name) {
  builder_.emit(
      {.action = Action::check, .name = name, .inputs = {flag}, .fault = FaultKind::unset_variable});
}

void Lowering::follow_unset_flags(const ptx::Instruction& instruction) {
  Instance& instance = here();
  const SourceMap& source = instance.facts->source;
  const std::uint32_t moved = moved_register(instruction);
  if (instance.unset_flags.empty()) return;
  for (const std::uint32_t reg : registers_of(instruction)) {
    const auto flag = instance.unset_flags.find(reg);
    if (flag == instance.unset_flags.end()) continue;
    if (writes(instance.facts->use, reg, instance.position)) {
      const auto from = instance.unset_flags.find(moved);
      builder_.compute(flag->second, "mov.pred",
                       {from != instance.unset_flags.end() ? from->second : constant(0)});
    } else if (moved == no_index && source.register_names.contains(reg)) {
      check_unset(flag->second, source.register_names.at(reg));
    }
  }
}

// Arithmetic on a variable that is never set is folded away, so only the compiler's warning tells of it.
void Lowering::check_reported_unset() {
  Instance& instance = here();
  const SourceMap& source = instance.facts->source;
  for (const UnsetUse& reported : context_.unset_uses) {
    if (source.place_of[instance.position] != reported.place || !instance.reported.insert(&reported).second)
      continue;
    const bool has_flag = std::ranges::any_of(instance.unset_flags, [&](const auto& flag) {
      return source.register_names.contains(flag.first) &&
             source.register_names.at(flag.first) == reported.name;
    });
    const bool is_in_memory = std::ranges::any_of(source.variables, [&](const SourceVariable& variable) {
      return variable.name == reported.name && variable.array;
    });
    if (!has_flag && !is_in_memory) check_unset(constant(1), reported.name);
  }
}

}  // namespace warpwalk::lower
