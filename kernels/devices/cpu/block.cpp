#include "kernels/devices/cpu/block.hpp"

#include <algorithm>

#include "kernels/devices/kept_blocks.hpp"

namespace warpwalk::cpu {

Block::Block(LaunchState& launch, bool runs_ahead)
    : launch_(launch),
      state_{.shared = Bytes(std::size_t{launch.program.static_shared_bytes} + launch.config.shared_bytes)},
      warp_order_(launch.config.warps_per_block()) {
  // A seeded schedule orders them afresh after each barrier.
  if (!launch.order.pauses()) launch.order.arrange(warp_order_);
  if (launch.screen != nullptr)
    state_.screen = std::make_unique<screening::BlockScreen>(*launch.screen, launch.lane_order, runs_ahead);
  warps_.reserve(warp_order_.size());
  for (std::uint32_t k = 0; k < warp_order_.size(); ++k) warps_.emplace_back(launch, state_, k);
}

void Block::start(std::uint64_t index) {
  launch_.poll_for_cancel();
  const bool has_room = index == 0 || launch_.has_room_past(launch_.output.recorded_bytes);
  recorded_ = index + 1 == launch_.config.grid.count() ||
              (has_room && index < launch_.options.most_recorded_blocks) ||
              std::ranges::binary_search(launch_.wanted_blocks, index);
  recorded_ = recorded_ && launch_.observer == nullptr;
  if (recorded_)
    launch_.output.recorded_bytes +=
        devices::block_overhead_bytes + (warps_.size() * devices::warp_overhead_bytes);
  state_.index = index;
  state_.position = launch_.config.grid.position(index);
  state_.recording = recorded_;
  std::ranges::fill(state_.shared, unwritten_byte);
  if (state_.screen) state_.screen->start(index);
  for (Warp& warp : warps_) warp.reset();
}

bool Block::finished() const {
  return std::ranges::all_of(warps_, [](const Warp& warp) { return warp.live() == 0; });
}

Activity Block::run_time_slice(std::int64_t iterations) {
  Activity activity;
  for (Warp& warp : warps_) warp.begin_time_slice(iterations);
  while (true) {
    if (launch_.order.pauses()) launch_.order.arrange(warp_order_);
    for (const std::uint8_t warp : warp_order_) activity |= warps_[warp].run();
    if (launch_.output.stopped || finished() || !std::ranges::all_of(warps_, &Warp::all_at_barrier))
      return activity;
    std::uint32_t votes = 0;
    std::uint32_t threads = 0;
    for (const Warp& warp : warps_) {
      votes += warp.barrier_votes();
      threads += static_cast<std::uint32_t>(std::popcount(warp.live()));
    }
    if (state_.screen) {
      std::uint32_t lowest = no_index;
      std::uint32_t highest = 0;
      for (const Warp& warp : warps_) warp.span_barrier_sites(lowest, highest);
      state_.screen->pass_barrier(lowest, lowest != highest || threads != launch_.config.block.count());
    }
    for (Warp& warp : warps_) warp.pass_barrier(votes, threads);
  }
}

bool Block::run_alone() {
  // A loop that shows no sign of waiting may still be, so it gets company well before the step limit.
  const std::int64_t most_iterations = std::min(launch_.options.step_limit / 4, 1U << 20);
  for (std::int64_t iterations = iterations_per_slice, used = 0;;) {
    const Activity activity = run_time_slice(iterations);
    if (launch_.output.stopped || finished()) return !launch_.output.stopped;
    used += iterations;
    if (!activity.progressed && (activity.polled || activity.listened || used > most_iterations))
      return false;
    iterations = activity.progressed ? iterations_per_slice : 2 * iterations;
  }
}

void Block::retire() {
  if (state_.screen) {
    screening::BlockReport report = state_.screen->finish();
    if (launch_.transaction != nullptr) {
      launch_.output.accesses_held += report.pending.size();
      launch_.output.reports.push_back(std::move(report));
    } else {
      launch_.screen->end_block(report);
    }
  }
  if (!std::exchange(recorded_, false)) return;
  RecordedBlock block{.index = state_.index,
                      .complete = state_.recording && finished() && !launch_.output.stopped};
  block.warps.reserve(warps_.size());
  for (Warp& warp : warps_) block.warps.push_back(warp.take_records());
  launch_.output.blocks.push_back(std::move(block));
}

}  // namespace warpwalk::cpu
