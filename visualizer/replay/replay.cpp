#include "visualizer/replay/replay.hpp"

#include <algorithm>

#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::replay {
namespace {

// Whether a tick shows in the user's terms. A library's own branches and temporaries do not.
bool shows(const Trace& trace, const Launch& launch, const ExecutionOrder& order, std::uint32_t tick) {
  const Site& site = order.site(tick);
  if (site.kind == SiteKind::branch) return !site.in_library;
  if (!is_access(site.kind)) return true;
  bool named = false;
  const std::uint32_t first = order.slices(tick).front().warp;
  order.for_each_warp(tick, {first, first + 1}, [&](std::uint32_t, const Record& record) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(record.lanes));
    const Array* array = find_array(trace, launch, record.columns[column::address][lane]);
    named = array == nullptr || !array->name.empty() || array->space != Space::local;
  });
  return named;
}

// Whether going from one tick to the next, on one line, begins a new iteration of a loop.
bool begins_round(const ExecutionOrder& order, std::uint32_t tick) {
  const std::uint32_t from = order.site_index(tick - 1);
  const std::uint32_t to = order.site_index(tick);
  if (order.paths().advances_loop(from)) return order.paths().advances_loop(to) && to <= from;
  if (order.paths().advances_loop(to)) return true;
  return to <= from && !(order.site(tick - 1).in_library && order.site(tick).in_library);
}

void append_steps(const Trace& trace, std::uint32_t launch, const ExecutionOrder& order,
                  std::vector<Step>& steps) {
  steps.push_back({StepKind::start, launch, trace.kernels[trace.launches[launch].kernel].declared});
  bool step_shows = false;
  for (std::uint32_t tick = 0; tick < order.tick_count(); ++tick) {
    const Site& site = order.site(tick);
    const bool barrier = site.kind == SiteKind::barrier;
    const bool tick_shows = shows(trace, trace.launches[launch], order, tick);
    if (tick == 0 || site.place != steps.back().place || begins_round(order, tick) ||
        (barrier ? step_shows : tick_shows && steps.back().kind == StepKind::barrier)) {
      steps.push_back({StepKind::line, launch, site.place, tick});
      step_shows = false;
    }
    if (barrier) steps.back().kind = StepKind::barrier;
    steps.back().end_tick = tick + 1;
    step_shows = step_shows || tick_shows;
  }
  steps.push_back({StepKind::end, launch, steps.back().place, order.tick_count(), order.tick_count()});
}

}  // namespace

Replay::Replay(std::shared_ptr<const Trace> trace, RecordedOrder turns) : trace_(std::move(trace)) {
  orders_.reserve(trace_->launches.size());
  for (std::uint32_t launch = 0; launch < trace_->launches.size(); ++launch) {
    launch_starts_.push_back(static_cast<std::uint32_t>(steps_.size()));
    append_steps(*trace_, launch, orders_.emplace_back(*trace_, trace_->launches[launch], turns), steps_);
  }
  launch_starts_.push_back(static_cast<std::uint32_t>(steps_.size()));
  memory_ = std::make_unique<MemoryHistory>(*this);
}

Replay::Replay(Trace trace) : Replay(std::make_shared<const Trace>(std::move(trace))) {}

Replay::~Replay() = default;

const ExecutionOrder& Replay::order(std::uint32_t launch) const { return orders_.at(launch); }

bool Replay::is_recorded(std::uint32_t launch, std::uint64_t block) const {
  return order(launch).warps_of(block).has_value();
}

LaneMask Replay::lanes_in(std::uint32_t step, std::uint64_t block, std::uint32_t warp) const {
  const Step& here = steps_.at(step);
  const ExecutionOrder& ticks = order(here.launch);
  const std::optional<WarpRange> warps = ticks.warps_of(block);
  if (!warps || warp >= warps->end - warps->first) return 0;
  LaneMask lanes = 0;
  const std::size_t earlier = ticks.history(warps->first + warp, here.first_tick).size();
  for (const std::uint32_t slice : ticks.history(warps->first + warp, here.end_tick).subspan(earlier)) {
    lanes |= ticks.slice(slice).lanes;
  }
  return lanes;
}

std::uint32_t Replay::step_of(std::uint32_t launch, std::uint32_t tick) const {
  const auto found = std::ranges::upper_bound(steps_.begin() + start_step(launch),
                                              steps_.begin() + end_step(launch), tick, {}, &Step::end_tick);
  return static_cast<std::uint32_t>(found - steps_.begin());
}

bool Replay::follows_conflicts() const {
  return std::ranges::any_of(orders_, &ExecutionOrder::follows_conflicts);
}

std::uint32_t Replay::matching_step(const Replay& other, std::uint32_t step, ThreadId thread) const {
  const Step& there = other.steps().at(step);
  if (there.kind == StepKind::start) return start_step(there.launch);
  if (there.kind == StepKind::end) return end_step(there.launch);
  const ExecutionOrder& from = other.order(there.launch);
  RecordSlice sought = from.slices(there.end_tick - 1).front();
  if (has_lane(other.lanes_in(step, thread.block, thread.thread / warp_size), thread.thread % warp_size)) {
    const LaneMask lane = LaneMask{1} << (thread.thread % warp_size);
    const std::uint32_t warp = from.warps_of(thread.block)->first + (thread.thread / warp_size);
    for (const std::uint32_t index : from.history(warp, there.end_tick)) {
      if ((from.slice(index).lanes & lane) != 0) sought = from.slice(index);
    }
    sought.lanes = lane;
  }
  const ExecutionOrder& to = order(there.launch);
  const auto found = std::ranges::find_if(to.history(sought.warp), [&](std::uint32_t index) {
    return to.slice(index).position == sought.position && (to.slice(index).lanes & sought.lanes) != 0;
  });
  return step_of(there.launch, to.slice(*found).tick);
}

}  // namespace warpwalk::replay
