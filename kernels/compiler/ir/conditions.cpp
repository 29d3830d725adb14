#include "kernels/compiler/ir/conditions.hpp"

#include <algorithm>
#include <span>

namespace warpwalk::ir {
namespace {

bool ends_in_choice(const Block& block) {
  const Instruction& last = block.instructions.back();
  return last.opcode == "br" && last.labels.size() == 2;
}

// Where a condition is a value, its side starts with a phi that takes the same from each short cut.
bool has_side(std::span<const Block> blocks, const std::string& label) {
  const auto found = std::ranges::find(blocks, label, &Block::label);
  if (found == blocks.end()) return false;
  const Instruction& first = found->instructions.front();
  return first.opcode != "phi" || (first.unreadable.empty() && first.type->bits == 1);
}

}  // namespace

void join_conditions(std::vector<Block>& blocks) {
  for (std::size_t at = 0; at < blocks.size(); ++at) {
    if (!ends_in_choice(blocks[at])) continue;
    Instruction branch = blocks[at].instructions.back();
    const auto later = std::span(blocks).subspan(at + 1);
    if (!has_side(later, branch.labels[0]) || !has_side(later, branch.labels[1])) continue;

    const std::string join = blocks[at].label + " join";
    const Type* truth = branch.operands[0].type;
    Instruction phi{.result = join, .opcode = "phi", .type = truth};
    for (Block& earlier : std::span(blocks).first(at)) {
      if (!ends_in_choice(earlier)) continue;
      std::vector<std::string>& targets = earlier.instructions.back().labels;
      const auto side = std::ranges::find_first_of(targets, branch.labels);
      if (side == targets.end()) continue;
      phi.operands.push_back({Value::Kind::number, truth, "", *side == branch.labels[0] ? 1U : 0U});
      phi.labels.push_back(earlier.label);
      *side = join;
    }
    if (phi.labels.empty()) continue;
    phi.operands.push_back(branch.operands[0]);
    phi.labels.push_back(blocks[at].label);
    for (Block& side : later) {
      Instruction& first = side.instructions.front();
      if (first.opcode == "phi") std::ranges::replace(first.labels, blocks[at].label, join);
    }
    blocks[at].instructions.back() = {.opcode = "br", .labels = {join}};
    branch.operands = {{Value::Kind::local, truth, join}};
    blocks.insert(blocks.begin() + static_cast<std::ptrdiff_t>(at) + 1, {join, {phi, branch}});
  }
}

}  // namespace warpwalk::ir
