#include "visualizer/diagrams/view.hpp"

#include "visualizer/replay/replay.hpp"

namespace warpwalk {

std::uint32_t focus_thread(const ViewInput& input) {
  if (input.selection.thread) return *input.selection.thread;
  const Launch& launch = input.replay.launch(input.replay.steps().at(input.step).launch);
  for (std::uint32_t warp = 0; warp < launch.config.warps_per_block(); ++warp) {
    const LaneMask lanes = input.replay.lanes_in(input.step, input.selection.block, warp);
    if (lanes != 0) return (warp * warp_size) + static_cast<std::uint32_t>(std::countr_zero(lanes));
  }
  return 0;
}

}  // namespace warpwalk
