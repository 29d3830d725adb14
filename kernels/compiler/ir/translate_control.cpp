// Branches and returns.
#include <ranges>

#include "kernels/compiler/ir/translation.hpp"

namespace warpwalk::ir {

std::string FunctionTranslation::label_of(const std::string& block) {
  return labels_.try_emplace(block, fmt::format("$block{}", labels_.size())).first->second;
}

const Block& FunctionTranslation::block_named(const std::string& label) {
  const auto found = std::ranges::find(blocks_, label, &Block::label);
  require(found != blocks_.end(), "a branch leads to no block");
  return *found;
}

// LLVM's passes leave them in any order. In reverse postorder, a value is defined before it is used.
void FunctionTranslation::order_blocks() {
  std::vector<Block> postorder;
  std::set<const Block*> seen;
  const auto visit = [&](const auto& self, const Block& block) -> void {
    if (!seen.insert(&block).second) return;
    for (const std::string& label : std::views::reverse(block.instructions.back().labels))
      self(self, block_named(label));
    postorder.push_back(block);
  };
  visit(visit, blocks_.front());
  std::ranges::reverse(postorder);
  blocks_ = std::move(postorder);
}

const FunctionTranslation::Parts& FunctionTranslation::incoming(const Instruction& phi) {
  const auto [known, is_new] = incoming_.try_emplace(phi.result);
  if (is_new) {
    for (const Leaf& leaf : leaves_of(*phi.type)) known->second.push_back(new_register(leaf));
  }
  return known->second;
}

void FunctionTranslation::assign(const Parts& registers, const Value& value) {
  if (unit_.optimises && value.kind == Value::Kind::undefined) return;
  const std::vector<Leaf> leaves = leaves_of(*value.type);
  const Parts sources = parts(value);
  for (std::size_t k = 0; k < leaves.size(); ++k)
    emit("mov.{} {}, {}", leaves[k].type(), registers[k], sources[k]);
}

// A ?: of two constants is a branch too, in NVRTC's code.
FunctionTranslation::Parts FunctionTranslation::translate_choice(const Instruction& select) {
  const std::uint32_t number = label_count_++;
  emit("@{} bra $else{}", compute({1}, "not.pred", {scalar(select.operands[0])}), number);
  assign(incoming(select), select.operands[1]);
  code_ += fmt::format("bra.uni $chosen{0};\n$else{0}:\n", number);
  assign(incoming(select), select.operands[2]);
  code_ += fmt::format("$chosen{}:\n", number);
  return incoming(select);
}

void FunctionTranslation::translate_branch(const Instruction& branch) {
  const std::vector<std::string>& targets = branch.labels;
  const std::vector<Instruction>& next = block_named(targets[0]).instructions;
  const bool is_in_return = return_scopes_.contains(&metadata_.at(metadata_.at(branch.location), "scope"));
  if (is_in_return && targets.size() == 1 && next.back().opcode == "ret" &&
      (next.size() == 1 || (next.size() == 2 && next[0].opcode == "load"))) {
    if (next.size() == 2) translate(next[0]);
    translate_return(next.back(), true);
    return;
  }

  for (const std::string& target : std::set(targets.begin(), targets.end())) {
    for (const Instruction& phi : block_named(target).instructions) {
      if (phi.opcode != "phi" || !phi.unreadable.empty()) break;
      const auto from = std::ranges::find(phi.labels, block_->label) - phi.labels.begin();
      assign(incoming(phi), phi.operands.at(static_cast<std::size_t>(from)));
    }
  }

  std::size_t otherwise = 0;
  if (branch.opcode == "switch") {
    for (std::size_t k = 1; k < targets.size(); ++k) {
      const Parts matches = result_of({.opcode = "icmp",
                                       .type = branch.operands[0].type,
                                       .operands = {branch.operands[0], branch.operands[k]},
                                       .predicate = "eq"});
      emit("@{} bra {}", matches[0], label_of(targets[k]));
    }
  } else if (targets.size() == 2) {
    // The lanes that do not take a branch are those that go on with the next line.
    otherwise = block_ != &blocks_.back() && block_[1].label == targets[1] ? 1 : 0;
    std::string taken = scalar(branch.operands[0]);
    if (otherwise == 0 && !unit_.optimises) taken = compute({1}, "not.pred", {taken});
    if (!taken.starts_with('%')) taken = copy({1}, taken);
    emit("@{}{} bra {}", otherwise == 0 && unit_.optimises ? "!" : "", taken,
         label_of(targets[1 - otherwise]));
  }
  emit("bra.uni {}", label_of(targets[otherwise]));
}

void FunctionTranslation::translate_return(const Instruction& instruction, bool is_early) {
  if (!instruction.unreadable.empty()) unit_.refuse(instruction.unreadable);
  if (!result_.empty()) assign(result_, instruction.operands.at(0));
  reaches_end_ = reaches_end_ || !is_early;
  if (is_early || block_ != &blocks_.back()) emit("bra.uni {}", is_early ? "$return" : "$last");
}

// The lowering takes each jump to the last block for a `return`, but for the one just before it.
void FunctionTranslation::finish_body() {
  enter_scope(nullptr);
  if (reaches_end_ || !code_.substr(0, code_.rfind(';')).ends_with("$return"))
    emit("$last:\nbra.uni $return");
  code_ += "$return:\n";
  store(*function_.result, {"$result", 0, ".param"}, result_);
  emit("ret");
}

}  // namespace warpwalk::ir
