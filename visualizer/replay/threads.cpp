#include "visualizer/replay/threads.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "kernels/base/error.hpp"
#include "visualizer/replay/order.hpp"
#include "visualizer/replay/record_index.hpp"

namespace warpwalk {
namespace {

using LaneBeats = std::array<std::uint32_t, warp_size>;

// For each of `lanes`, the beat of its first piece in `history`; no_index if it has none.
template <typename History>
LaneBeats first_beats(const Order& order, const History& history, LaneMask lanes) {
  LaneBeats beats;
  beats.fill(no_index);
  for (const std::uint32_t index : history) {
    if (lanes == 0) break;
    const Piece& piece = order.piece(index);
    for_each_lane(piece.lanes & lanes, [&](std::uint32_t lane) { beats.at(lane) = piece.beat; });
    lanes &= ~piece.lanes;
  }
  return beats;
}

bool in_scope(const Kernel& kernel, const Variable& variable, const Site& site) {
  bool same_function = true;
  for (std::uint32_t frame = site.frame; frame < kernel.frames.size();) {
    // What is declared further down a loop's body still holds its value of the round before.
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
      : replay_(replay),
        launch_(launch),
        order_(replay.order(launch)),
        states_(states),
        wanted_(replay.kernel(launch).variables.size()) {}

  void run(std::span<const std::uint32_t> history, const LaneBeats& last) {
    want(last);
    const Launch& launch = replay_.launch(launch_);
    const bool on_stack =
        std::ranges::any_of(launch.arrays, [](const Array& array) { return array.variable != no_index; });
    Record record;
    for (const std::uint32_t index : std::views::reverse(history)) {
      if (missing_ == 0) break;
      const Piece& piece = order_.piece(index);
      const Site& site = order_.site(piece.beat);
      if (site.kind == SiteKind::set && (wanted_.at(site.variable) & piece.lanes) != 0) {
        order_.read(piece, record);
        for_each_lane(piece.lanes, [&](std::uint32_t lane) {
          take(site.variable, lane, record.columns[column::value][lane], piece.beat);
        });
      } else if (site.kind == SiteKind::store && on_stack) {
        order_.read(piece, record);
        for_each_lane(piece.lanes & ~record.skipped, [&](std::uint32_t lane) {
          const Array* array = find_array(replay_.trace(), launch, record.columns[column::address][lane]);
          if (array == nullptr || array->variable == no_index) return;
          take(array->variable, lane, record.columns[column::first_part][lane], piece.beat);
        });
      }
    }
    for (ThreadState& state : states_) std::ranges::sort(state.variables, {}, &VariableValue::variable);
  }

 private:
  void want(const LaneBeats& last) {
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

  void take(std::uint32_t variable, std::uint32_t lane, Bits bits, std::uint32_t beat) {
    if (!has_lane(wanted_.at(variable), lane)) return;
    wanted_[variable] &= ~(LaneMask{1} << lane);
    --missing_;
    const Scalar scalar = replay_.kernel(launch_).variables[variable].scalar;
    states_[lane].variables.push_back(
        {variable, truncate(bits, size_of(scalar)), replay_.step_of(launch_, beat)});
  }

  const Replay& replay_;
  std::uint32_t launch_;
  const Order& order_;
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
  const Order& order = replay.order(here.launch);
  const std::optional<WarpRange> warps = order.warps_of(block);
  if (!warps) return states;

  const std::span<const std::uint32_t> past = order.history(warps->first + warp, here.end_beat);
  const LaneBeats last = first_beats(order, std::views::reverse(past), lanes);
  const LaneBeats next = first_beats(order, order.history(warps->first + warp).subspan(past.size()), lanes);
  for (std::uint32_t lane = 0; lane < states.size(); ++lane) {
    ThreadState& state = states[lane];
    state.status = ThreadStatus::idle;
    if (here.kind == StepKind::start) continue;
    if (last.at(lane) != no_index) state.place = order.site(last.at(lane)).place;
    if (last.at(lane) != no_index && last.at(lane) >= here.first_beat) {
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
  const Order& order = replay.order(here.launch);
  const std::optional<WarpRange> warps = order.warps_of(block);
  if (!warps) return states;
  const std::span<const std::uint32_t> past = order.history(warps->first + warp, here.end_beat);
  const LaneMask lanes = lanes_of_warp(replay.launch(here.launch).config, warp);
  VariableFinder(replay, here.launch, states).run(past, first_beats(order, std::views::reverse(past), lanes));
  return states;
}

ThreadState thread_state(const Replay& replay, std::uint32_t step, ThreadId thread) {
  return warp_state(replay, step, thread.block, thread.thread / warp_size).at(thread.thread % warp_size);
}

}  // namespace warpwalk
