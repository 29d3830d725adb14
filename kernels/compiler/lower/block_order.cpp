#include "kernels/compiler/lower/block_order.hpp"

#include <algorithm>
#include <array>

#include "kernels/compiler/lower/register_use.hpp"

namespace warpwalk::lower {
namespace {

bool is_labelled_branch(const ptx::Instruction& instruction) {
  return instruction.name == "bra" && instruction.operands.size() == 1 &&
         instruction.operands[0].kind == OperandKind::label;
}

bool never_goes_on(const ptx::Instruction& instruction) {
  const std::string& name = instruction.name;
  return instruction.guard.kind == OperandKind::absent &&
         (name == "bra" || name == "ret" || name == "exit" || name == "trap");
}

struct BasicBlock {
  std::uint32_t first = 0;  // Its instructions, less a closing branch.
  std::uint32_t end = 0;
  std::uint32_t taken = no_index;  // Where a conditional branch at `end` goes.
  std::uint32_t next = no_index;   // Where it goes otherwise.
  std::vector<std::uint32_t> sources;

  // From a depth-first search. The blocks entered from `entered` up to `left` are those below it.
  std::uint32_t entered = no_index;
  std::uint32_t left = 0;
  std::uint32_t rank = 0;  // In reverse postorder.

  std::vector<std::uint32_t> order;  // The ranks of the heads of its loops, outermost first, then its own.
};

class BlockOrder {
 public:
  explicit BlockOrder(ptx::Function& function) : function_(function), code_(function.instructions) {}

  void run() {
    code_.push_back({.name = "ret", .location = code_.back().location});
    split();
    for (const std::uint32_t block : search()) close_loop(block);
    std::vector<std::uint32_t> order;
    for (std::uint32_t k = 0; k < blocks_.size(); ++k) {
      blocks_[k].order.push_back(blocks_[k].rank);
      if (blocks_[k].entered != no_index) order.push_back(k);
    }
    std::ranges::sort(order, [&](auto a, auto b) { return blocks_[a].order < blocks_[b].order; });
    write(order);
  }

 private:
  void split() {
    const std::vector<bool> starts = block_starts(function_);
    std::vector<std::uint32_t> block_at;
    for (std::uint32_t at = 0; at < code_.size(); ++at) {
      if (starts[at]) blocks_.push_back({.first = at});
      blocks_.back().end = at + 1;
      block_at.push_back(static_cast<std::uint32_t>(blocks_.size() - 1));
    }
    for (BasicBlock& block : blocks_) {
      const ptx::Instruction& last = code_[block.end - 1];
      if (!never_goes_on(last)) block.next = block_at[block.end];
      if (!is_labelled_branch(last)) continue;
      (never_goes_on(last) ? block.next : block.taken) = block_at[last.operands[0].index];
      --block.end;
    }
  }

  // Gives the blocks in the order entered. Entering the later of two first keeps the compiler's order.
  std::vector<std::uint32_t> search() {
    std::vector<std::uint32_t> entered{0};
    blocks_[0].entered = 0;
    auto rank = static_cast<std::uint32_t>(blocks_.size());
    for (std::vector<std::uint32_t> path{0}; !path.empty();) {
      BasicBlock& block = blocks_[path.back()];
      const std::array ways{std::max(block.taken, block.next), std::min(block.taken, block.next)};
      const auto way = std::ranges::find_if(
          ways, [&](std::uint32_t to) { return to != no_index && blocks_[to].entered == no_index; });
      if (way != ways.end()) {
        blocks_[*way].entered = static_cast<std::uint32_t>(entered.size());
        entered.push_back(*way);
        path.push_back(*way);
        continue;
      }
      for (const std::uint32_t to : ways) {
        if (to != no_index) blocks_[to].sources.push_back(path.back());
      }
      block.left = static_cast<std::uint32_t>(entered.size());
      block.rank = --rank;
      path.pop_back();
    }
    return entered;
  }

  // A loop is the blocks below its head that lead back to it, so one with several ways in is a loop too.
  void close_loop(std::uint32_t head) {
    const auto is_below = [&](std::uint32_t block) {
      return blocks_[block].entered >= blocks_[head].entered && blocks_[block].entered < blocks_[head].left;
    };
    if (std::ranges::none_of(blocks_[head].sources, is_below)) return;
    const std::uint32_t rank = blocks_[head].rank;
    const auto latch = static_cast<std::uint32_t>(blocks_.size());
    for (std::vector<std::uint32_t> open{head}; !open.empty();) {
      BasicBlock& block = blocks_[open.back()];
      open.pop_back();
      if (!block.order.empty() && block.order.back() == rank) continue;
      block.order.push_back(rank);
      if (block.taken == head) block.taken = latch;
      if (block.next == head) block.next = latch;
      std::ranges::copy_if(block.sources, std::back_inserter(open), is_below);
    }
    const std::uint32_t first = blocks_[head].first;
    BasicBlock back{first, first, no_index, head, {}, 0, 0, no_index, blocks_[head].order};
    blocks_.push_back(std::move(back));
  }

  void write(const std::vector<std::uint32_t>& order) {
    std::vector<ptx::Instruction> code;
    std::vector<std::uint32_t> moved_to(blocks_.size());
    const auto go_to = [&](std::uint32_t block, const ptx::Operand& guard, ptx::Location location) {
      code.push_back({"bra", {}, guard, {{.kind = OperandKind::label, .index = block}}, location});
    };
    for (std::size_t k = 0; k < order.size(); ++k) {
      BasicBlock& block = blocks_[order[k]];
      const std::uint32_t following = k + 1 < order.size() ? order[k + 1] : no_index;
      moved_to[order[k]] = static_cast<std::uint32_t>(code.size());
      code.insert(code.end(), code_.begin() + block.first, code_.begin() + block.end);
      if (block.taken != no_index) {
        ptx::Operand guard = code_[block.end].guard;
        if (block.taken == following) {
          std::swap(block.taken, block.next);
          guard.negated = !guard.negated;
        }
        go_to(block.taken, guard, code_[block.end].location);
      }
      if (block.next != no_index && block.next != following)
        go_to(block.next, {}, code_[std::max(block.first + 1, block.end) - 1].location);
    }
    for (ptx::Instruction& instruction : code) {
      if (is_labelled_branch(instruction))
        instruction.operands[0].index = moved_to[instruction.operands[0].index];
    }
    code_ = std::move(code);
  }

  const ptx::Function& function_;
  std::vector<ptx::Instruction>& code_;
  std::vector<BasicBlock> blocks_;
};

}  // namespace

void order_blocks(ptx::Function& function) {
  // The lowering refuses any other jump.
  const auto is_understood = [](const ptx::Instruction& instruction) {
    return instruction.name != "brx" && (instruction.name != "bra" || is_labelled_branch(instruction));
  };
  if (!function.instructions.empty() && std::ranges::all_of(function.instructions, is_understood))
    BlockOrder(function).run();
}

std::vector<bool> block_starts(const ptx::Function& function) {
  std::vector<bool> starts(function.instructions.size() + 1);
  starts[0] = true;
  for (std::size_t at = 0; at < function.instructions.size(); ++at) {
    const ptx::Instruction& instruction = function.instructions[at];
    if (is_labelled_branch(instruction)) starts[instruction.operands[0].index] = true;
    if (is_labelled_branch(instruction) || never_goes_on(instruction)) starts[at + 1] = true;
  }
  return starts;
}

}  // namespace warpwalk::lower
