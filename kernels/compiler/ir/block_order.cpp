#include "kernels/compiler/ir/block_order.hpp"

#include <algorithm>
#include <ranges>

namespace warpwalk::ir {
namespace {

class BlockOrder {
 public:
  explicit BlockOrder(std::vector<Block>& blocks)
      : blocks_(blocks), predecessors_(blocks.size()), ranks_(blocks.size()), is_placed_(blocks.size()) {
    for (std::size_t k = 0; k < blocks.size(); ++k) numbers_[blocks[k].label] = k;
    std::vector<bool> is_seen(blocks.size());
    visit(0, is_seen);
    place(is_seen);
  }

  std::vector<Block> ordered;

 private:
  void visit(std::size_t block, std::vector<bool>& is_seen) {
    is_seen[block] = true;
    const Instruction& last = blocks_[block].instructions.back();
    for (const std::string& label : std::views::reverse(last.labels)) {
      const std::size_t next = numbers_.at(label);
      predecessors_[next].push_back(block);
      if (!is_seen[next]) visit(next, is_seen);
    }
    ranks_[block] = postorder_.size();
    postorder_.push_back(block);
  }

  // Empty unless a back edge leads to `header`.
  [[nodiscard]] std::vector<bool> loop_of(std::size_t header) const {
    std::vector<bool> body;
    for (std::vector<std::size_t> open = predecessors_[header]; !open.empty();) {
      const std::size_t block = open.back();
      open.pop_back();
      if (ranks_[block] >= ranks_[header]) continue;
      body.resize(blocks_.size());
      if (!body[block]) open.insert(open.end(), predecessors_[block].begin(), predecessors_[block].end());
      body[block] = true;
    }
    return body;
  }

  void place(const std::vector<bool>& wanted) {
    for (const std::size_t block : std::views::reverse(postorder_)) {
      if (!wanted[block] || is_placed_[block]) continue;
      is_placed_[block] = true;
      ordered.push_back(std::move(blocks_[block]));
      if (const std::vector<bool> body = loop_of(block); !body.empty()) place(body);
    }
  }

  std::vector<Block>& blocks_;
  std::map<std::string, std::size_t> numbers_;
  std::vector<std::vector<std::size_t>> predecessors_;
  std::vector<std::size_t> postorder_;
  std::vector<std::size_t> ranks_;  // In that order.
  std::vector<bool> is_placed_;
};

}  // namespace

void order_blocks(std::vector<Block>& blocks) { blocks = std::move(BlockOrder(blocks).ordered); }

}  // namespace warpwalk::ir
