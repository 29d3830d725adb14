#include "kernels/timing/estimate/atomics.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace warpwalk::estimate {
namespace {

// So many neighbouring lines lie in one slice of L2, which makes one sector's atomic at a time.
constexpr Address lines_per_slice = 4;

// The time that each of some places is kept busy.
class HotSpots {
 public:
  void add(Address place, const BlockSample& block, double ns) {
    Spot& spot = spots_[place];
    if (std::exchange(spot.last, &block) != &block) ++spot.blocks;
    spot.sampled_ns += ns;
    spot.scaled_ns += ns * block.stands_for;
    total_ns_ += ns * block.stands_for;
    lowest_ = std::min(lowest_, place);
    highest_ = std::max(highest_, place);
  }

  // A place that few sampled blocks touch is theirs alone, or they met there by chance.
  [[nodiscard]] double longest_ns(std::size_t blocks) const {
    if (spots_.empty()) return 0;
    double longest = total_ns_ / static_cast<double>(highest_ - lowest_ + 1);
    for (const auto& [place, spot] : spots_)
      longest =
          std::max(longest, spot.blocks > 2 && 2 * spot.blocks > blocks ? spot.scaled_ns : spot.sampled_ns);
    return longest;
  }

 private:
  struct Spot {
    const BlockSample* last = nullptr;
    std::size_t blocks = 0;
    double sampled_ns = 0;
    double scaled_ns = 0;
  };

  std::unordered_map<Address, Spot> spots_;
  double total_ns_ = 0;
  Address lowest_ = ~Address{0};
  Address highest_ = 0;
};

template <typename Visit>
void for_each_atomic(BlockSample& block, const MachineModel& model, Visit visit) {
  for (const WarpSample& warp : block.warps) {
    for (const Step& step : warp.steps) {
      if (model.ops[step.op].action != lower::Action::atomic || step.request == no_index) continue;
      WarpRequest& request = block.requests[step.request];
      visit(step, request, std::span(block.lines).subspan(request.first_line, request.line_count));
    }
  }
}

// The busiest word sets a block's pace, and each of its swaps takes a share of that time.
void share_out_swaps(BlockSample& block, const MachineModel& model, const Card& card) {
  std::unordered_map<Address, double> by_word;
  double turns = 0;
  double most = 0;
  for_each_atomic(block, model, [&](const Step& step, const WarpRequest& request, std::span<LineUse> words) {
    if (!request.swaps) return;
    turns += static_cast<double>(step.weight) * request.actual;
    for (const LineUse& word : words)
      most = std::max(most, by_word[word.line] += static_cast<double>(step.weight) * word.turns[0]);
  });
  for (WarpRequest& request : block.requests) {
    if (request.swaps)
      request.serial_cycles = static_cast<float>(card.shared_swap_cycles * most / turns * request.actual);
  }
}

}  // namespace

double atomics_ns(std::span<BlockSample> blocks, const MachineModel& model, const Card& card) {
  std::map<unsigned, std::pair<HotSpots, HotSpots>> arrays;  // Each by sector and by slice.
  double lanes = 0;
  for (BlockSample& block : blocks) {
    share_out_swaps(block, model, card);
    for_each_atomic(block, model, [&](const Step& step, WarpRequest& request, std::span<LineUse> lines) {
      if (request.space != Space::global) return;
      const MachineOp& op = model.ops[step.op];
      const double each_ns = op.flops > 0 ? card.float_atomic_ns : card.int_atomic_ns;
      lanes += step.weight * block.stands_for * (op.aggregates ? 1 : step.lanes);
      auto& [sectors, slices] = arrays[region_of(lines.front().line * line_bytes)];
      for (const LineUse& use : lines) {
        for (std::uint32_t k = 0; k < sectors_per_line; ++k) {
          const double turns = use.turns[k];
          if (turns == 0) continue;
          sectors.add((use.line * sectors_per_line) + k, block, step.weight * turns * each_ns);
          slices.add(use.line / lines_per_slice, block, step.weight * turns * card.int_atomic_ns);
          request.serial_cycles =
              std::max(request.serial_cycles, static_cast<float>(turns * each_ns * card.cycles_per_ns()));
        }
      }
    });
  }
  double longest = lanes / card.atomics_per_ns;
  for (const auto& [region, spots] : arrays)
    longest =
        std::max({longest, spots.first.longest_ns(blocks.size()), spots.second.longest_ns(blocks.size())});
  return longest;
}

}  // namespace warpwalk::estimate
