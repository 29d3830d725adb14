#include "kernels/devices/cpu/block_runner.hpp"

#include <algorithm>

#include "kernels/devices/launch_setup.hpp"

namespace warpwalk::cpu {

BlockRunner::BlockRunner(const lower::Program& program, const Decoded& decoded, const LaunchConfig& config,
                         SparseMemory& memory, WarpObserver& observer)
    : arrays_(memory.arrays().size()),
      state_{program,
             config,
             options_,
             decoded,
             arrays_,
             devices::pack_arguments(program, config),
             devices::own_regions(program, config),
             undo_,
             nullptr} {
  for (const auto& [space, size] : memory.arrays())
    state_.regions.push_back({.size = size, .space = static_cast<lower::RegionSpace>(space)});
  state_.order.arrange(state_.lane_order);
  state_.sparse = &memory;
  state_.observer = &observer;
  state_.goes_on = [] { return true; };
}

BlockEnd BlockRunner::run(std::uint64_t index) {
  if (!block_) block_ = std::make_unique<Block>(state_);
  state_.output.stopped = false;
  state_.output.printed.clear();
  block_->start(index);
  // Lanes may also poll for others of their own block, which takes a few slices.
  constexpr int most_idle_slices = 4;
  for (int idle = 0; idle < most_idle_slices && !state_.output.stopped && !block_->finished();) {
    const Activity activity = block_->run_time_slice(iterations_per_slice);
    idle = activity.polled && activity.listened && !activity.progressed ? idle + 1 : 0;
  }
  if (block_->finished()) return BlockEnd::finished;
  block_.reset();  // Its warps still wait.
  return state_.output.stopped ? BlockEnd::given_up : BlockEnd::waits_for_others;
}

bool BlockRunner::met_fault() const {
  return std::ranges::any_of(state_.output.faults, [](const auto& fault) {
    return fault.second.kind == FaultKind::out_of_bounds || fault.second.kind == FaultKind::misaligned;
  });
}

}  // namespace warpwalk::cpu
