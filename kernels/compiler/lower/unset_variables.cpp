// Finds the variables that may be read before they are set, and marks them for the guards.
#include <fmt/format.h>

#include "kernels/compiler/lower/lowering.hpp"
#include "kernels/compiler/lower/unset_guards.hpp"

namespace warpwalk::lower {
namespace {

bool mentions(const ptx::Operand& operand, std::uint32_t reg) {
  if (operand.kind == OperandKind::reg) return operand.index == reg;
  return std::ranges::any_of(operand.items, [&](const ptx::Operand& item) { return mentions(item, reg); });
}

// An instruction that may read `reg` before any writes it, or no_index. Only moves write it, if any does, so
// no instruction does both.
std::uint32_t early_reader(const ptx::Function& function, const RegisterUse& use, std::uint32_t reg) {
  std::vector<bool> seen(function.instructions.size());
  for (std::vector<std::uint32_t> starts{0}; !starts.empty();) {
    std::uint32_t at = starts.back();
    starts.pop_back();
    for (; at < seen.size() && !seen[at] && !std::ranges::binary_search(use.writers[reg], at); ++at) {
      seen[at] = true;
      const ptx::Instruction& instruction = function.instructions[at];
      const auto reads = [&](const ptx::Operand& operand) { return mentions(operand, reg); };
      const bool may_mention = at >= use.first_mention[reg] && at <= use.last_mention[reg];
      if (may_mention && (reads(instruction.guard) || std::ranges::any_of(instruction.operands, reads)))
        return at;
      const bool jumps = instruction.name == "bra" && !instruction.operands.empty();
      if (jumps) starts.push_back(instruction.operands[0].index);
      if ((jumps || instruction.name == "ret") && instruction.guard.kind == OperandKind::absent) break;
    }
  }
  return no_index;
}

// The variable that the register holds, or the nearest that it is moved to. Empty if there is none.
std::string variable_behind(const ptx::Function& function, const SourceMap& source, std::uint32_t reg) {
  std::vector<std::uint32_t> reached{reg};
  for (std::size_t k = 0; k < reached.size(); ++k) {
    if (source.register_names.contains(reached[k])) return source.register_names.at(reached[k]);
    for (const ptx::Instruction& instruction : function.instructions) {
      if (moved_register(instruction) == reached[k] &&
          std::ranges::count(reached, instruction.operands[0].index) == 0)
        reached.push_back(instruction.operands[0].index);
    }
  }
  return "";
}

// The first instruction of the statement that the warning is about, or no_index if it is not here.
std::uint32_t statement_of(const UnsetUse& warning, const SourceMap& source) {
  std::uint32_t found = no_index;
  for (std::uint32_t at = 0; at < source.place_of.size(); ++at) {
    const std::optional<Place>& place = source.place_of[at];
    if (place >= warning.start && place <= warning.place &&
        (found == no_index || place > source.place_of[found]))
      found = at;
  }
  return found;
}

// Whether the code itself shows if the variable has a value there. The warning may be of another
// instantiation.
bool is_kept(const std::string& name, std::uint32_t at, const RegisterUse& use, const SourceMap& source) {
  return std::ranges::any_of(source.register_names,
                             [&](const auto& held) {
                               const std::vector<std::uint32_t>& writers = use.writers[held.first];
                               return held.second == name && (writers.empty() || writers.front() < at);
                             }) ||
         std::ranges::any_of(source.variables, [&](const SourceVariable& variable) {
           return variable.name == name && variable.array;
         });
}

// Which instruction of the statement at `first` takes what was folded. Its line may hold several statements,
// so a store of the 0 that folding leaves is preferred, and then the last store or assignment.
std::uint32_t taker_of_folded(const ptx::Function& function, const RegisterUse& use, const SourceMap& source,
                              std::uint32_t first) {
  const std::vector<ptx::Instruction>& code = function.instructions;
  std::uint32_t taker = first;
  for (std::uint32_t at = first; at < code.size() && source.place_of[at] == source.place_of[first]; ++at) {
    const bool stores = code[at].name == "st" && !code[at].operands.empty();
    if (stores || source.assignments.contains(at)) taker = at;
    if (!stores || code[at].operands.back().kind != OperandKind::reg) continue;
    const std::vector<std::uint32_t>& writers = use.writers[code[at].operands.back().index];
    if (writers.size() != 1 || code[writers[0]].name != "mov") continue;
    const ptx::Operand& value = code[writers[0]].operands.back();
    if (value.kind == OperandKind::integer && value.bits == 0) break;
  }
  return taker;
}

// The function, among those that make up this one, that can end with no `return`. Empty if none can.
std::string function_without_return(const Context& context, const SourceMap& source) {
  for (const SourceScope& scope : source.scopes) {
    const std::string name = scope.function.substr(0, scope.function.find_first_of("<("));
    if (scope.is_users && std::ranges::count(context.missing_returns, name) != 0) return name;
  }
  return "";
}

Instruction unset_marker(const Value& value, const std::string& variable) {
  Instruction move =
      computation(value, fmt::format("mov.{}", name_of(value.type)), {unwritten_value(value.type)});
  move.unset = variable;
  return move;
}

}  // namespace

UnsetVariables::UnsetVariables(const Context& context, const ptx::Function& function, const RegisterUse& use,
                               const SourceMap& source) {
  std::map<std::uint32_t, std::uint32_t> readers;  // By register.
  if (std::ranges::none_of(source.scopes, &SourceScope::is_users)) return;
  for (std::uint32_t reg = 0; reg < use.writers.size(); ++reg) {
    const bool only_moves = std::ranges::all_of(use.writers[reg], [&](std::uint32_t at) {
      return function.instructions[at].name == "mov" && source.place_of[at];
    });
    if (use.first_mention[reg] == no_index || !only_moves) continue;
    if (const std::uint32_t at = early_reader(function, use, reg); at != no_index) readers[reg] = at;
  }
  for (const UnsetUse& warning : context.unset_uses) {
    const std::uint32_t at = statement_of(warning, source);
    if (at != no_index && is_kept(warning.name, at, use, source)) continue;
    // A statement such as `sum += x` may leave no code, and hand its lack of a value to a later one.
    const auto is_its_reader = [&](const std::optional<Place>& place) {
      if (at != no_index) return place == source.place_of[at];
      return source.place_of.front() && source.place_of.front() <= warning.place && place > warning.place &&
             place->file == warning.place.file;
    };
    const auto nameless = std::ranges::find_if(readers, [&](const auto& reader) {
      return is_its_reader(source.place_of[reader.second]) && !registers.contains(reader.first) &&
             !source.register_names.contains(reader.first) &&
             (use.writers[reader.first].empty() || variable_behind(function, source, reader.first).empty());
    });
    if (nameless != readers.end()) {
      registers[nameless->first] = warning.name;
    } else if (at != no_index) {
      folded.emplace(taker_of_folded(function, use, source, at), warning.name);
    }
  }
  // What is still nameless is a struct's padding, or a library's own.
  const std::string unfinished = function_without_return(context, source);
  for (const auto& [reg, at] : readers) {
    std::string name = variable_behind(function, source, reg);
    if (name.empty() && !unfinished.empty() && source.place_of[at])
      name = fmt::format("{}()", unfinished == "operator" ? "lambda" : unfinished);
    if (!name.empty()) registers.try_emplace(reg, name);
  }
}

void Lowering::mark_unset_variables() {
  const Instance& instance = here();
  // With a value, so that both devices go wrong alike.
  for (const auto& [reg, name] : instance.facts->unset.registers)
    builder_.emit(unset_marker(instance.registers[reg], name));
  // Each call has these at another place on the stack, so they are no arrays of the launch. The sum is where
  // one ends.
  for (const SourceVariable& variable : instance.facts->source.variables) {
    if (!instance.within_recursion || !variable.array) continue;
    const auto offset = static_cast<std::uint32_t>(instance.stack_offsets[variable.home] + variable.offset);
    Instruction sum = computation(builder_.temporary(Type::b64), "add.u64",
                                  {stack_address(offset), constant(variable.array->size)});
    sum.unset = variable.name;
    builder_.emit(std::move(sum));
    builder_.release_temporaries();
  }
}

// A variable that takes it is unset in its turn. Anything else uses it.
void Lowering::check_folded_uses() {
  const Instance& instance = here();
  const auto [first, end] = instance.facts->unset.folded.equal_range(instance.position);
  const auto assigned = instance.facts->source.assignments.find(instance.position);
  for (auto use = first; use != end; ++use) {
    if (assigned == instance.facts->source.assignments.end() ||
        instance.registers[assigned->second.reg].is_constant()) {
      builder_.emit({.action = Action::check,
                     .name = use->second,
                     .inputs = {constant(1)},
                     .fault = FaultKind::unset_variable});
      continue;
    }
    builder_.emit(unset_marker(instance.registers[assigned->second.reg], use->second));
  }
}

}  // namespace warpwalk::lower
