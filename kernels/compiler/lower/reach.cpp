#include "kernels/compiler/lower/reach.hpp"

namespace warpwalk::lower {

using Kind = ptx::Operand::Kind;

Call::Call(const ptx::Instruction& instruction) {
  auto operand = instruction.operands.begin();
  const auto end = instruction.operands.end();
  if (operand != end && operand->kind == Kind::group) results = (operand++)->items;
  if (operand != end) callee = *operand++;
  if (operand != end) arguments = operand->items;
}

Reach::Reach(const ptx::Module& module, const ptx::Function& kernel) : module_(module) {
  visit(kernel);
  if (!calls_a_pointer_) return;
  // The pointer may come from the host or from an earlier kernel, so from anywhere in the file.
  const auto visit_if_function = [&](const std::string& name) {
    const auto function = module_.functions.find(name);
    if (function != module_.functions.end() && !function->second.is_kernel) visit_symbol(name);
  };
  for (const auto& [name, variable] : module_.variables) {
    for (const ptx::Relocation& relocation : variable.relocations) visit_if_function(relocation.symbol);
  }
  for (const auto& [name, function] : module_.functions) {
    for (const ptx::Instruction& instruction : function.instructions) {
      if (instruction.name == "call") continue;
      for (const ptx::Operand& operand : instruction.operands) visit_if_function(operand.name);
    }
  }
}

void Reach::visit(const ptx::Function& function) {
  if (!calls_.try_emplace(&function).second) return;
  for (const ptx::Instruction& instruction : function.instructions) {
    if (instruction.name == "call") {
      const Call& call = calls_[&function].emplace_back(instruction);
      calls_a_pointer_ = calls_a_pointer_ || call.callee.kind != Kind::symbol;
      const auto callee = module_.functions.find(call.callee.name);
      if (callee != module_.functions.end()) visit(callee->second);
      continue;
    }
    for (const ptx::Operand& operand : instruction.operands) {
      const ptx::Operand& named = operand.kind == Kind::address ? operand.items[0] : operand;
      if (named.kind == Kind::symbol) visit_symbol(named.name);
    }
  }
}

void Reach::visit_symbol(const std::string& name) {
  if (!symbols_.insert(name).second) return;
  if (const auto function = module_.functions.find(name); function != module_.functions.end()) {
    if (function->second.defined && !function->second.is_kernel) pointed_to_.push_back(&function->second);
    visit(function->second);
  } else if (const auto variable = module_.variables.find(name); variable != module_.variables.end()) {
    variables_.push_back(&variable->second);
    for (const ptx::Relocation& relocation : variable->second.relocations) visit_symbol(relocation.symbol);
  }
}

std::vector<const ptx::Function*> Reach::candidates(std::size_t results, std::size_t arguments) const {
  std::vector<const ptx::Function*> fitting;
  for (const ptx::Function* function : pointed_to_) {
    if (function->result_count == results && function->parameter_count == arguments)
      fitting.push_back(function);
  }
  return fitting;
}

std::vector<const ptx::Function*> Reach::callees(const Call& call) const {
  const auto named = module_.functions.find(call.callee.name);
  if (named != module_.functions.end()) return {&named->second};
  return candidates(call.results.size(), call.arguments.size());
}

bool Reach::is_recursive(const ptx::Function& function) const {
  std::set<const ptx::Function*> seen;
  std::vector<const ptx::Function*> pending{&function};
  while (!pending.empty()) {
    const ptx::Function* caller = pending.back();
    pending.pop_back();
    for (const Call& call : calls_.at(caller)) {
      for (const ptx::Function* callee : callees(call)) {
        if (callee == &function) return true;
        if (seen.insert(callee).second) pending.push_back(callee);
      }
    }
  }
  return false;
}

}  // namespace warpwalk::lower
