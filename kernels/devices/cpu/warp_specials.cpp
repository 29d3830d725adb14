// A warp's special registers, and the kernel's arguments.
#include "kernels/devices/cpu/warp.hpp"

namespace warpwalk::cpu {
namespace {

// Nothing here has a real speed, but a loop that waits on the clock must see it move.
constexpr Bits ticks_per_reading = 256;

std::uint32_t along(Dim3 value, char axis) {
  if (axis == 'x') return value.x;
  return axis == 'y' ? value.y : value.z;
}

Bits lane_special(std::string_view name, std::uint32_t lane) {
  const Bits own = Bits{1} << lane;
  if (name == "%laneid") return lane;
  if (name == "%lanemask_eq") return own;
  if (name == "%lanemask_lt") return own - 1;
  if (name == "%lanemask_le") return (2 * own) - 1;
  return name == "%lanemask_ge" ? ~(own - 1) : ~((2 * own) - 1);
}

}  // namespace

void Warp::preset_for_launch(const Instruction& preset) {
  const std::string_view name = preset.name;
  const LaunchConfig& config = launch_.config;
  Row& result = registers_[preset.results[0].reg];
  if (preset.action == Action::argument) {
    result.fill(read_bits(launch_.arguments, preset.index, size_of(preset.type)));
  } else if (name.starts_with("%tid")) {
    for (std::uint32_t lane = 0; lane < warp_size; ++lane)
      result[lane] = along(config.block.position(thread_of(lane)), name.back());
  } else if (name.starts_with("%lane")) {
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) result[lane] = lane_special(name, lane);
  } else if (name.starts_with("%ctaid")) {
    block_presets_.emplace_back(preset.results[0].reg, name.back());
  } else if (name.starts_with("%ntid")) {
    result.fill(along(config.block, name.back()));
  } else if (name.starts_with("%nctaid")) {
    result.fill(along(config.grid, name.back()));
  } else if (name == "%dynamic_smem_size") {
    result.fill(config.shared_bytes);
  } else if (name == "%warpid") {
    result.fill(index_);
  } else {
    result.fill(name == "%nsmid" ? 1 : 0);
  }
}

void Warp::preset_for_block() {
  for (const auto& [row, axis] : block_presets_) registers_[row].fill(along(block_.position, axis));
}

void Warp::read_special(const Op& op, LaneMask lanes) {
  Bits value = lanes;
  if (op.source->name != "activemask") {
    value = launch_.clock += ticks_per_reading;
    // A transaction cannot know how many readings come before it.
    if (launch_.transaction != nullptr) launch_.output.stopped = true;
  }
  for_each_lane(lanes, [&](std::uint32_t lane) { registers_[op.results[0]][lane] = value; });
}

}  // namespace warpwalk::cpu
