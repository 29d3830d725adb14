// What one kernel can get to: through calls, through the addresses that it takes, and through initial values.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "kernels/compiler/ptx/module.hpp"

namespace warpwalk::lower {

// The operands of a call instruction.
struct Call {
  explicit Call(const ptx::Instruction& instruction);

  std::vector<ptx::Operand> results;
  ptx::Operand callee;
  std::vector<ptx::Operand> arguments;
};

class Reach {
 public:
  Reach(const ptx::Module& module, const ptx::Function& kernel);

  // In the order first met.
  [[nodiscard]] const std::vector<const ptx::Variable*>& variables() const { return variables_; }

  // The functions that a call through a pointer with so many results and arguments may reach.
  [[nodiscard]] std::vector<const ptx::Function*> candidates(std::size_t results,
                                                             std::size_t arguments) const;

  [[nodiscard]] bool is_recursive(const ptx::Function& function) const;

 private:
  void visit(const ptx::Function& function);
  void visit_symbol(const std::string& name);
  [[nodiscard]] std::vector<const ptx::Function*> callees(const Call& call) const;

  const ptx::Module& module_;
  std::map<const ptx::Function*, std::vector<Call>> calls_;
  std::set<std::string> symbols_;
  std::vector<const ptx::Variable*> variables_;
  std::vector<const ptx::Function*> pointed_to_;
  bool calls_a_pointer_ = false;
};

}  // namespace warpwalk::lower
