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
    auto& [first, last] = ranges_.try_emplace(block.index, place, place).first->second;
    first = std::min(first, place);
    last = std::max(last, place);
    lowest_ = std::min(lowest_, place);
    highest_ = std::max(highest_, place);
  }

  // A place that few sampled blocks touch is theirs alone, or they met there by chance.
  [[nodiscard]] double longest_ns(std::size_t blocks, double waves) const {
    if (spots_.empty()) return 0;
    // Only the blocks of one wave run at once, and neighbours tend to share their places.
    double span = 0;
    for (const auto& [block, range] : ranges_) span += static_cast<double>(range.second - range.first + 1);
    span /= static_cast<double>(ranges_.size());
    const auto extent = static_cast<double>(highest_ - lowest_ + 1);
    double longest = total_ns_ / std::min(extent, span + (extent / waves));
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
  std::map<std::uint64_t, std::pair<Address, Address>> ranges_;  // By block.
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
void share_out_swaps(BlockSample& block, const MachineModel& model, double swap_cycles) {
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
      request.serial_cycles = static_cast<float>(swap_cycles * most / turns * request.actual);
  }
}

}  // namespace

double atomics_ns(std::span<BlockSample> blocks, const MachineModel& model, const Card& card,
                  const GridPlan& plan) {
  std::map<unsigned, std::pair<HotSpots, HotSpots>> arrays;  // Each by sector and by slice.
  double all_turns = 0;
  for (BlockSample& block : blocks) {
    // With other blocks' swaps in between, each success takes a whole time round the loop.
    share_out_swaps(block, model, plan.resident > 1 ? card.shared_swap_latency : card.shared_swap_cycles);
    for_each_atomic(block, model, [&](const Step& step, WarpRequest& request, std::span<LineUse> lines) {
      if (request.space != Space::global) return;
      const MachineOp& op = model.ops[step.op];
      const double each_ns = op.flops > 0 ? card.float_atomic_ns : card.int_atomic_ns;

      auto& [sectors, slices] = arrays[region_of(lines.front().line * line_bytes)];
      for (const LineUse& use : lines) {
        for (std::uint32_t k = 0; k < sectors_per_line; ++k) {
          const double turns = use.turns[k];
          if (turns == 0) continue;
          all_turns += step.weight * block.stands_for * (1 + ((turns - 1) * each_ns / card.int_atomic_ns));
          sectors.add((use.line * sectors_per_line) + k, block, step.weight * turns * each_ns);
          slices.add(use.line / lines_per_slice, block, step.weight * turns * card.int_atomic_ns);
          request.serial_cycles =
              std::max(request.serial_cycles, static_cast<float>(turns * each_ns * card.cycles_per_ns()));
        }
      }
    });
  }
  double longest = all_turns / card.atomics_per_ns;
  for (const auto& [region, spots] : arrays)
    longest = std::max({longest, spots.first.longest_ns(blocks.size(), plan.waves()),
                        spots.second.longest_ns(blocks.size(), plan.waves())});
  return longest;
}

double share_before_atomics(const BlockSample& block, const MachineModel& model) {
  double least = 1;
  for (const WarpSample& warp : block.warps) {
    double all = 0;
    double before = -1;
    for (const Step& step : warp.steps) {
      const bool is_global = step.request != no_index && block.requests[step.request].space == Space::global;
      if (before < 0 && is_global && model.ops[step.op].action == lower::Action::atomic) before = all;
      all += step.weight;
    }
    if (before >= 0) least = std::min(least, before / all);
  }
  return least;
}

}  // namespace warpwalk::estimate
