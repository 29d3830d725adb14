#include "kernels/timing/estimate/grid_sample.hpp"

#include <algorithm>
#include <cmath>

namespace warpwalk::estimate {
namespace {

constexpr std::uint64_t fewest_sampled = 6;
constexpr std::uint64_t most_sampled = 256;

// From the most faithful. Each is tried if a block outgrows its room under the one before.
constexpr auto skip_rules = std::to_array<SkipRule>({{256}, {64}, {32}, {8}, {8, true}});

// The first and the last, and one from each of equal stretches between them. The golden ratio keeps their
// places in those from falling in step with the rows of a grid.
std::vector<std::uint64_t> chosen_blocks(std::uint64_t grid, std::uint64_t count) {
  std::vector<std::uint64_t> chosen{0};
  for (std::uint64_t k = 0; k + 2 < count; ++k) {
    const double stretch = static_cast<double>(grid - 2) / static_cast<double>(count - 2);
    const auto first = static_cast<std::uint64_t>(static_cast<double>(k) * stretch);
    const auto end = static_cast<std::uint64_t>(static_cast<double>(k + 1) * stretch);
    const double within = std::fmod(0.5 + (static_cast<double>(k) * 0.6180339887), 1);
    chosen.push_back(1 + first + static_cast<std::uint64_t>(within * static_cast<double>(end - first)));
  }
  if (count > 1) chosen.push_back(grid - 1);
  return chosen;
}

class GridSampler {
 public:
  GridSampler(const SampledKernel& kernel, cpu::SparseMemory& memory, std::uint64_t room,
              std::uint64_t total_work)
      : kernel_(kernel),
        memory_(memory),
        room_(room),
        total_work_(total_work),
        counts_in_memory_(kernel.model.loops.size()) {}

  GridSample run() {
    const std::uint64_t grid = kernel_.config.grid.count();
    // A trial in the middle of the grid settles the rule, and shows how many blocks can be afforded.
    while (!record({grid / 2})) {
    }
    for (std::uint64_t most = most_sampled; grid > 1; most = std::max(most / 2, fewest_sampled)) {
      const std::uint64_t affordable = total_work_ / ((spent_ / sample_.blocks.size()) + 1);
      if (record(chosen_blocks(grid, std::min(grid, std::clamp(affordable, fewest_sampled, most))))) break;
    }
    const auto inner = static_cast<double>(sample_.blocks.size()) - 2;
    for (std::size_t k = 1; k + 1 < sample_.blocks.size(); ++k)
      sample_.blocks[k].stands_for = static_cast<double>(grid - 2) / inner;
    return std::move(sample_);
  }

 private:
  // False if it must be tried again: with the next rule, fewer blocks, or what it has learnt of a loop.
  bool record(const std::vector<std::uint64_t>& indices) {
    const SkipRule rule = skip_rules.at(rule_);
    const std::vector<bool> known = counts_in_memory_;
    cpu::SparseMemory draft = memory_.draft();
    BlockRecorder recorder(kernel_, draft, counts_in_memory_);
    cpu::BlockRunner runner(kernel_.program, kernel_.decoded, kernel_.config, draft, recorder);
    sample_ = {};
    spent_ = 0;
    // Blocks are uneven, and skipping no more than is safe is worth some waiting.
    const std::uint64_t room =
        room_ * (indices.size() > 1 ? 2 : 1) * (rule_ + 2 >= skip_rules.size() ? 3 : 1);
    for (const std::uint64_t index : indices) {
      recorder.start(index, rule, kernel_.model.loops.empty() ? std::max(room, 4 * total_work_) : room);
      const cpu::BlockEnd end = runner.run(index);
      sample_.blocks.push_back(recorder.finish());
      spent_ += recorder.work();
      sample_.waits_for_others = sample_.waits_for_others || end == cpu::BlockEnd::waits_for_others;
      sample_.cut_short = sample_.cut_short || end == cpu::BlockEnd::given_up;
      if (counts_in_memory_ != known || (spent_ > 3 * total_work_ && indices.size() > fewest_sampled))
        return false;
      if (end != cpu::BlockEnd::given_up || rule_ + 1 == skip_rules.size()) continue;
      ++rule_;
      return false;
    }
    sample_.met_fault = runner.met_fault();
    return true;
  }

  const SampledKernel& kernel_;
  cpu::SparseMemory& memory_;
  std::uint64_t room_;  // For one block.
  std::uint64_t total_work_;
  std::vector<bool> counts_in_memory_;
  std::size_t rule_ = 0;
  std::uint64_t spent_ = 0;
  GridSample sample_;
};

class OpCounter final : public cpu::WarpObserver {
 public:
  explicit OpCounter(std::uint64_t most) : most_(most) {}

  bool before(std::uint32_t /*warp*/, std::uint32_t /*op*/, LaneMask /*lanes*/,
              std::span<cpu::Row> /*registers*/) override {
    return ++made_ <= most_;
  }

 private:
  std::uint64_t most_;
  std::uint64_t made_ = 0;
};

}  // namespace

GridSample sample_grid(const SampledKernel& kernel, cpu::SparseMemory& memory, std::uint32_t resident,
                       std::uint64_t work) {
  return GridSampler(kernel, memory, work / std::max(resident, 4U), 2 * work).run();
}

bool run_grid(const SampledKernel& kernel, cpu::SparseMemory& memory, std::uint64_t most_ops) {
  OpCounter counter(most_ops);
  cpu::BlockRunner runner(kernel.program, kernel.decoded, kernel.config, memory, counter);
  for (std::uint64_t index = 0; index < kernel.config.grid.count(); ++index) {
    if (runner.run(index) != cpu::BlockEnd::finished) return false;
  }
  return true;
}

}  // namespace warpwalk::estimate
