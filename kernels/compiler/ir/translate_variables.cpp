// Local variables, and the lines and scopes of instructions.
#include "kernels/base/round_up.hpp"
#include "kernels/compiler/ir/translation.hpp"

namespace warpwalk::ir {
namespace {

bool is_whole_access(const Instruction& instruction, std::size_t operand, const Leaf& leaf) {
  const bool stores = instruction.opcode == "store" && operand == 1;
  if ((!stores && instruction.opcode != "load") || instruction.is_volatile) return false;
  const Leaf moved = leaf_of(stores ? *instruction.operands[0].type : *instruction.type);
  return moved.bits == leaf.bits && moved.is_floating == leaf.is_floating;
}

}  // namespace

void FunctionTranslation::find_locals() {
  std::vector<const Instruction*> all;
  for (const Block& block : blocks_) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.unreadable.empty() && !instruction.opcode.starts_with("#dbg_"))
        all.push_back(&instruction);
    }
  }
  for (std::size_t at = 0; at < all.size(); ++at) {
    const Instruction& instruction = *all[at];
    if (instruction.opcode == "alloca" && instruction.element->is_scalar() && instruction.operands.empty())
      locals_[instruction.result] = {leaf_of(*instruction.element)};
    for (std::size_t k = 0; k < instruction.operands.size(); ++k) {
      const auto local = locals_.find(instruction.operands[k].name);
      if (instruction.operands[k].kind != Value::Kind::local || local == locals_.end()) continue;
      if (instruction.opcode == "store") local->second.stores.push_back(at);
      if (!is_whole_access(instruction, k, local->second.leaf)) locals_.erase(local);
    }
  }

  // A value is needed for as long as anything that is made from it, which may share its register.
  std::map<std::string, std::size_t> needed_until;
  for (std::size_t at = all.size(); at-- > 0;) {
    const Instruction& instruction = *all[at];
    const std::size_t end = instruction.result.empty() ? at : std::max(at, needed_until[instruction.result]);
    for (const Value& operand : instruction.operands) {
      if (operand.kind != Value::Kind::local) continue;
      needed_until[operand.name] = std::max(needed_until[operand.name], end);
      const auto local = locals_.find(operand.name);
      const auto lies_between = [&](std::size_t store) { return store > at && store < end; };
      if (local != locals_.end() && std::ranges::any_of(local->second.stores, lies_between))
        overwritten_loads_.insert(&instruction);
    }
  }
}

std::string FunctionTranslation::reserve(std::uint64_t size, std::uint64_t alignment) {
  const std::uint64_t offset = round_up(stack_size_, alignment);
  stack_size_ = offset + std::max<std::uint64_t>(size, 1);
  std::string address = compute({}, "add.u64", {"%SP", std::to_string(offset)});
  stack_slots_[address] = {offset, size};
  return address;
}

// An alloca has no line, so that of its first use is named.
void FunctionTranslation::refuse_local(const Instruction& allocation) {
  const std::string what =
      allocation.unreadable.empty() ? "an array whose length is not a constant" : allocation.unreadable;
  for (const Block& block : blocks_) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.location.empty() ||
          std::ranges::count(instruction.operands, allocation.result, &Value::name) == 0)
        continue;
      unit_.move_to(metadata_.at(instruction.location));
      unit_.refuse(what);
    }
  }
  unit_.refuse(what);
}

void FunctionTranslation::place_locals() {
  std::vector<const Instruction*> declarations;
  for (const Block& block : blocks_) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.opcode == "alloca" &&
          (!instruction.operands.empty() || !instruction.unreadable.empty()))
        refuse_local(instruction);
      if (const auto local = locals_.find(instruction.result); local != locals_.end()) {
        local->second.holder = new_register(local->second.leaf);
      } else if (instruction.opcode == "alloca") {
        values_[instruction.result] = {reserve(instruction.element->size, instruction.alignment)};
        if (unit_.optimises) pointers_[instruction.result] = {values_[instruction.result][0], 0, ".local"};
      }
      if (instruction.variable.empty() || !is_users_) continue;
      const Node& variable = metadata_.at(instruction.variable);
      if (variable.text("name") == return_mark) {
        return_scopes_.insert(&metadata_.at(variable, "scope"));
      } else {
        named_scopes_.insert(&metadata_.at(variable, "scope"));
        declarations.push_back(&instruction);
      }
    }
  }
  for (const Instruction* declaration : declarations) describe(*declaration);

  // The scopes within a `return`, whose `if` adds one for its `else`.
  for (const Block& block : blocks_) {
    const Node* scope = &metadata_.at(metadata_.at(block.instructions.back().location), "scope");
    if (return_scopes_.contains(&metadata_.at(*scope, "scope"))) return_scopes_.insert(scope);
  }
}

// A block that declares nothing counts as the one around it.
std::uint32_t FunctionTranslation::scope_entry(const Node& scope) {
  if (!scope.kind.starts_with("DILexicalBlock")) return entry_;
  if (const auto known = scope_entries_.find(&scope); known != scope_entries_.end()) return known->second;
  const std::uint32_t outer = scope_entry(metadata_.at(scope, "scope"));
  return scope_entries_[&scope] =
             named_scopes_.contains(&scope) ? unit_.debug.add(outer, ptx::Tag::block, scope) : outer;
}

void FunctionTranslation::describe(const Instruction& declaration) {
  const Node& variable = metadata_.at(declaration.variable);
  const bool is_parameter = variable.number("arg") != 0;
  const std::uint32_t index =
      unit_.debug.add(scope_entry(metadata_.at(variable, "scope")),
                      is_parameter ? ptx::Tag::parameter : ptx::Tag::variable, variable);
  ptx::DebugEntry& entry = unit_.debug.entries[index];
  const std::string& name = declaration.operands[0].name;
  if (const auto local = locals_.find(name); local != locals_.end()) {
    local->second.entry = index;
    local->second.is_constant = metadata_.at(variable, "type").word("tag") == "DW_TAG_const_type";
    entry.registers = {local->second.holder};
  } else if (values_.contains(name) && stack_slots_.contains(values_.at(name).at(0))) {
    // The first of a structured binding's names would pass for the whole.
    const auto [offset, size] = stack_slots_.at(values_.at(name)[0]);
    if (unit_.debug.size_of(entry.type) != size) return;
    entry.symbol = "$stack";
    entry.offset = offset;
  }
}

void FunctionTranslation::locate(const Instruction& instruction) {
  if (unit_.optimises) return locate_inlined(instruction);
  const Node& location = metadata_.at(instruction.location);
  if (!is_users_ || location.number("line") == 0 || instruction.opcode.starts_with("#dbg_")) return;
  unit_.move_to(location);
  enter_scope(&metadata_.at(location, "scope"));
  // NVRTC leaves these on the line of their last operand.
  const auto is_computed = [](const Value& operand) { return operand.kind == Value::Kind::local; };
  const bool has_operand = std::ranges::any_of(instruction.operands, is_computed);
  const bool takes_output = instruction.opcode == "extractvalue" || instruction.opcode == "store";
  const bool stays = (instruction.opcode == "asm" && has_operand) || (takes_output && &location == assembly_);
  assembly_ = stays ? &location : nullptr;
  if (stays || (instruction.opcode == "br" && has_operand)) return;
  const std::string line =
      fmt::format(".loc {} {} 0\n", unit_.debug.file_number(location), location.number("line"));
  if (std::exchange(line_, line) != line) code_ += line;
}

// A block reaches from its first instruction to its last.
void FunctionTranslation::enter_scope(const Node* scope) {
  if (scope == scope_) return;
  const std::string label = fmt::format("$scope{}", label_count_++);
  code_ += label + ":\n";
  for (const Node* left = scope_; left != nullptr && scope_entry(*left) != entry_;
       left = &metadata_.at(*left, "scope")) {
    const std::uint32_t index = scope_entry(*left);
    unit_.debug.entries[index].end_label = label;
  }
  scope_ = scope;
  for (; scope != nullptr && scope_entry(*scope) != entry_; scope = &metadata_.at(*scope, "scope")) {
    const std::uint32_t index = scope_entry(*scope);
    if (std::string& first = unit_.debug.entries[index].first_label; first.empty()) first = label;
  }
}

std::string FunctionTranslation::read_local(const Instruction& load, const Local& local) {
  return overwritten_loads_.contains(&load) ? copy(local.leaf, local.holder) : local.holder;
}

// The lowering sees an assignment in each register of a variable that has one writer.
void FunctionTranslation::write_local(Local& local, const Value& value) {
  std::string source = scalar(value);
  const auto argument = arguments_.find(source);
  const bool is_argument = argument != arguments_.end();
  if (is_argument) {
    source = argument->second;
    arguments_.erase(argument);
  }
  const bool is_only = local.stores.size() == 1;
  if (local.entry != no_index) {
    std::vector<std::string>& registers = unit_.debug.entries[local.entry].registers;
    // A bool's own move would leave the lowering to guess at its first value.
    const bool is_byte = local.leaf.bits == 8 && source.starts_with('%');
    if (local.is_constant && value.kind == Value::Kind::number) {
      registers.clear();
    } else if (is_argument && is_only) {
      registers = {source};
    } else if (is_argument || is_byte || !is_only) {
      if (!is_argument)
        source = is_byte ? compute(local.leaf, "cvt.u16.u16", {source}) : copy(local.leaf, source);
      registers.push_back(source);
    }
  }
  if (is_argument && is_only) {
    local.holder = source;
  } else {
    emit("mov.{} {}, {}", local.leaf.type(), local.holder, source);
  }
}

}  // namespace warpwalk::ir
