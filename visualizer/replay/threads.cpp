#include "visualizer/replay/threads.hpp"

#include <algorithm>
#include <ranges>

#include "kernels/base/error.hpp"
#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::replay {
namespace {

bool in_scope(const Kernel& kernel, const Variable& variable, const Site& site) {
  bool same_function = true;
  for (std::uint32_t frame = site.frame; frame < kernel.frames.size();) {
    // What is declared further down a loop's body still holds its value of the iteration before.
    if (frame == variable.frame) return !same_function || variable.declared <= site.place;
    same_function = same_function && kernel.frames[frame].function.empty();
    if (kernel.frames[frame].parent == frame) break;
    frame = kernel.frames[frame].parent;
  }
  return false;
}

// Looks back through a warp's history for the last value of each variable that each lane can see.
class VariableFinder {
 public:
  VariableFinder(const Replay& replay, std::uint32_t launch, std::vector<ThreadState>& states)
      : replay_(replay), launch_(launch), states_(states), wanted_(replay.kernel(launch).variables.size()) {}

  void run(std::span<const std::uint32_t> history, const LaneTicks& last) {
    want(last);
    const Launch& launch = replay_.launch(launch_);
    const bool on_stack =
        std::ranges::any_of(launch.arrays, [](const Array& array) { return array.variable != no_index; });
    Record record;
    for (const std::uint32_t index : std::views::reverse(history)) {
      if (missing_ == 0) break;
      const RecordSlice& slice = order_.slice(index);
      const Site& site = order_.site(slice.tick);
      if (site.kind == SiteKind::set && (wanted_.at(site.variable) & slice.lanes) != 0) {
        order_.read(slice, record);
        for_each_lane(slice.lanes, [&](std::uint32_t lane) {
          take(site.variable, lane, record.columns[column::value][lane], slice.tick);
        });
      } else if (site.kind == SiteKind::store && on_stack) {
        order_.read(slice, record);
        for_each_lane(slice.lanes & ~record.skipped, [&](std::uint32_t lane) {
          const Array* array = find_array(replay_.trace(), launch, record.columns[column::address][lane]);
          if (array == nullptr || array->variable == no_index) return;
          take(array->variable, lane, record.columns[column::first_part][lane], slice.tick);
        });
      }
    }
    for (ThreadState& state : states_) std::ranges::sort(state.variables, {}, &VariableValue::variable);
  }

 private:
  void want(const LaneTicks& last) {
    const Kernel& kernel = replay_.kernel(launch_);
    for (std::uint32_t lane = 0; lane < states_.size(); ++lane) {
      if (last.at(lane) == no_index) continue;
      for (std::size_t k = 0; k < wanted_.size(); ++k) {
        if (!in_scope(kernel, kernel.variables[k], order_.site(last.at(lane)))) continue;
        wanted_[k] |= LaneMask{1} << lane;
        ++missing_;
      }
    }
  }

  void take(std::uint32_t variable, std::uint32_t lane, Bits bits, std::uint32_t tick) {
    if (!has_lane(wanted_.at(variable), lane)) return;
    wanted_[variable] &= ~(LaneMask{1} << lane);
    --missing_;
    const Scalar scalar = replay_.kernel(launch_).variables[variable].scalar;
    states_[lane].variables.push_back(
        {variable, truncate(bits, size_of(scalar)), replay_.step_of(launch_, tick)});
  }

  const Replay& replay_;
  std::uint32_t launch_;
  const ExecutionOrder& order_ = replay_.order(launch_);
  std::vector<ThreadState>& states_;
  std::vector<LaneMask> wanted_;  // By variable.
  std::size_t missing_ = 0;
};

}  // namespace

std::vector<ThreadState> warp_status(const Replay& replay, std::uint32_t step, std::uint64_t block,
                                     std::uint32_t warp) {
  const Step& here = replay.steps().at(step);
  const LaunchConfig& config = replay.launch(here.launch).config;
  require(warp < config.warps_per_block(), "a warp outside its block");
  const LaneMask lanes = lanes_of_warp(config, warp);
  std::vector<ThreadState> states(static_cast<std::size_t>(std::popcount(lanes)),
                                  {ThreadStatus::unrecorded, replay.kernel(here.launch).declared});
  const ExecutionOrder& order = replay.order(here.launch);
  const std::optional<WarpRange> warps = order.warps_of(block);
  if (!warps) return states;

  const std::span<const std::uint32_t> past = order.history(warps->first + warp, here.end_tick);
  const LaneTicks last = first_ticks(order, std::views::reverse(past), lanes);
  const LaneTicks next = first_ticks(order, order.history(warps->first + warp).subspan(past.size()), lanes);
  for (std::uint32_t lane = 0; lane < states.size(); ++lane) {
    ThreadState& state = states[lane];
    state.status = ThreadStatus::idle;
    if (here.kind == StepKind::start) continue;
    if (last.at(lane) != no_index) state.place = order.site(last.at(lane)).place;
    if (last.at(lane) != no_index && last.at(lane) >= here.first_tick) {
      state.status = ThreadStatus::active;
    } else if (next.at(lane) == no_index) {
      const bool cut = has_lane(order.cut_short(warps->first + warp), lane);
      state.status = cut ? ThreadStatus::cut_short : ThreadStatus::finished;
    } else if (is_warp_collective(order.site(next.at(lane)).kind) ||
               replay.steps()[replay.step_of(here.launch, next.at(lane))].kind == StepKind::barrier) {
      state.status = ThreadStatus::waiting;
      state.place = order.site(next.at(lane)).place;
    }
  }
  return states;
}

std::vector<ThreadState> warp_state(const Replay& replay, std::uint32_t step, std::uint64_t block,
                                    std::uint32_t warp) {
  std::vector<ThreadState> states = warp_status(replay, step, block, warp);
  const Step& here = replay.steps()[step];
  const ExecutionOrder& order = replay.order(here.launch);
  const std::optional<WarpRange> warps = order.warps_of(block);
  if (!warps) return states;
  const std::span<const std::uint32_t> past = order.history(warps->first + warp, here.end_tick);
  const LaneMask lanes = lanes_of_warp(replay.launch(here.launch).config, warp);
  VariableFinder(replay, here.launch, states).run(past, first_ticks(order, std::views::reverse(past), lanes));
  return states;
}

ThreadState thread_state(const Replay& replay, std::uint32_t step, ThreadId thread) {
  return warp_state(replay, step, thread.block, thread.thread / warp_size).at(thread.thread % warp_size);
}

}  // namespace warpwalk::replay
