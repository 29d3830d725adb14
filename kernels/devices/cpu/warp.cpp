#include "kernels/devices/cpu/warp.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"
#include "kernels/compiler/lower/loop_bounds.hpp"
#include "kernels/compiler/lower/modifiers.hpp"
#include "kernels/devices/cpu/block_runner.hpp"

namespace warpwalk::cpu {
namespace {

// Enough to upset a race, and few enough that a seed slows a long kernel little.
constexpr std::uint32_t pauses_per_warp = 256;

}  // namespace

Warp::Warp(LaunchState& launch, BlockState& block, std::uint32_t index)
    : launch_(launch),
      block_(block),
      index_(index),
      own_regions_(static_cast<std::uint32_t>(launch.program.arrays.size())),
      registers_(launch.decoded.code.register_count + launch.decoded.constants.size()),
      stack_(std::size_t{warp_size} * launch.program.stack_bytes) {
  std::uint32_t row = launch.decoded.code.register_count;
  for (const Bits constant : launch.decoded.constants) registers_[row++].fill(constant);
  for (const Instruction& preset : launch.decoded.code.presets) preset_for_launch(preset);
}

void Warp::reset() {
  live_ = lanes_of_warp(launch_.config, index_);
  ready_ = {{0, live_}};
  converging_.clear();
  iterations_.fill(0);
  streak_lanes_ = live_;
  streak_ = 0;
  loop_watches_.clear();
  has_garbage_ = false;
  longest_streak_ = launch_.options.step_limit / 2;
  pauses_left_ = launch_.order.pauses() ? pauses_per_warp : 0;
  reads_ = earlier_reads_ = 0;
  read_in_order_ = wrote_ = false;
  cycle_ = {};
  std::ranges::fill(stack_, unwritten_byte);
  // Nothing may depend on which block ran here before.
  for (const std::uint32_t row : launch_.decoded.code.read_before_written) registers_[row].fill(0);
  preset_for_block();
}

Bytes Warp::take_records() {
  // A copy fits exactly, and leaves the room for the next block.
  Bytes taken = records_;
  records_.clear();
  return taken;
}

void Warp::begin_time_slice(std::int64_t iterations) {
  iterations_left_ = iterations;
  wrote_in_slice_ = false;
  for (const Group& group : resting_) make_ready(group);
  resting_.clear();
}

void Warp::make_ready(Group group) {
  if (group.lanes == 0) return;
  const auto place = std::ranges::find_if(ready_, [&](const Group& other) { return other.at <= group.at; });
  if (place != ready_.end() && place->at == group.at) {
    place->lanes |= group.lanes;
  } else {
    ready_.insert(place, group);
  }
}

Activity Warp::run() {
  activity_ = {};
  while (!launch_.output.stopped && (!ready_.empty() || release_converged())) {
    if (ready_.empty()) continue;
    if (!launch_.order.is_serial()) {
      const Group lowest = ready_.back();
      ready_.pop_back();
      run_group(lowest);
      continue;
    }
    for (const std::uint32_t lane : launch_.lane_order) {
      const auto group = std::ranges::find_if(ready_, [&](Group each) { return has_lane(each.lanes, lane); });
      if (group == ready_.end()) continue;
      const Group alone{group->at, LaneMask{1} << lane};
      group->lanes &= ~alone.lanes;
      if (group->lanes == 0) ready_.erase(group);
      run_group(alone);
      break;
    }
  }
  if (at_collective_ != 0 && resting_.empty() && !launch_.output.stopped) {
    for_each_lane(at_collective_, [&](std::uint32_t lane) {
      raise(FaultKind::deadlock, op_of(lane).site, lane, mask_of(lane));
    });
    launch_.output.stopped = true;
  }
  return activity_;
}

void Warp::run_group(Group group) {
  const Op* ops = launch_.decoded.ops.data();
  Row* registers = registers_.data();
  const std::uint32_t next_group = ready_.empty() || launch_.order.is_serial() ? no_index : ready_.back().at;
  if (launch_.observer != nullptr) {
    run_observed(group, next_group);
    return;
  }
  while (group.at < next_group) {
    const Op& op = ops[group.at++];
    if (op.shortcut != nullptr && op.shortcut(op, registers, group.lanes)) continue;
    if (!step(op, group)) return;
  }
  make_ready(group);
}

[[gnu::noinline]] void Warp::run_observed(Group group, std::uint32_t next_group) {
  while (group.at < next_group) {
    if (!launch_.observer->before(index_, group.at, group.lanes, registers_)) launch_.output.stopped = true;
    const Op& op = launch_.decoded.ops[group.at++];
    if (op.shortcut != nullptr && op.shortcut(op, registers_.data(), group.lanes)) continue;
    if (!step(op, group)) return;
  }
  make_ready(group);
}

// `group` is already past the op. False if the lanes have ended, or have been put somewhere to wait.
[[gnu::always_inline]] inline bool Warp::step(const Op& op, Group& group) {
  if (pauses_left_ > 0 && pause(op, group)) return false;
  const LaneMask lanes = group.lanes;
  switch (op.action) {
    case Action::compute:
      if (op.source->may_overflow) guard_overflow(op, lanes);
      op.run(op, registers_.data(), lanes);
      return true;
    case Action::check:
      if (op.source->fault == FaultKind::row_overrun) {
        guard_row(op, lanes);
        return true;
      }
      for_each_lane(lanes & lanes_where(registers_[op.inputs[0]]),
                    [&](std::uint32_t lane) { raise(op.source->fault, op.site, lane, 0); });
      return true;
    case Action::special:
      if (wait_to_converge(op, group)) return false;
      read_special(op, lanes);
      return true;
    case Action::set:
      if (block_.recording) record_register(op, lanes, op.kept);
      return true;
    case Action::load: load(op, lanes); return true;
    case Action::store: store(op, lanes); return true;
    case Action::atomic: atomic(op, lanes); return true;
    case Action::fence:
      if (block_.screen) block_.screen->fence(index_, op.site, lanes);
      record(op, lanes, 0, {});
      return true;
    case Action::print: print(op, lanes); return true;
    case Action::barrier: wait_at_barrier(op, group); return false;
    case Action::warp_barrier:
    case Action::shuffle:
    case Action::vote:
      if (run_collective_now(op, lanes)) return true;
      arrive(op, group);
      return false;
    case Action::branch: return branch(op, group);
    case Action::jump: group.at = op.target; return true;
    case Action::loop: return !wait_to_converge(op, group) && close_iteration(op, group);
    case Action::fail:
      for_each_lane(lanes, [&](std::uint32_t lane) { raise(op.source->fault, op.site, lane, 0); });
      if (op.source->fault == FaultKind::step_limit) launch_.output.stopped = true;
      [[fallthrough]];
    case Action::exit: end_lanes(lanes); return false;
    default: internal_error("an instruction has no handler");
  }
}

// Before an access, some lanes may be held until the next turn. True if all are.
inline bool Warp::pause(const Op& op, Group& group) {
  const bool is_access =
      op.action == Action::load || op.action == Action::store || op.action == Action::atomic;
  if (!is_access || op.is_direct) return false;
  const LaneMask held = group.lanes & launch_.order.lanes_to_pause();
  if (held == 0) return false;
  --pauses_left_;
  activity_.paused = true;
  resting_.push_back({group.at - 1, held});
  group.lanes &= ~held;
  return group.lanes == 0;
}

inline bool Warp::wait_to_converge(const Op& op, Group group) {
  if (!op.converges || group.lanes == live_) return false;
  converging_.push_back(group);
  return true;
}

void Warp::guard_overflow(const Op& op, LaneMask lanes) {
  const lower::Arithmetic arithmetic = arithmetic_of(*op.source);
  const Row& a = registers_[op.inputs[0]];
  const Row& b = registers_[op.inputs[1]];
  // Nearly always every operand is too small to overflow, which vector instructions can tell at once.
  const std::uint32_t bits = 8U * op.type_size;
  const std::uint32_t safe_bits = arithmetic == lower::Arithmetic::multiply ? (bits / 2) - 1 : bits - 2;
  Bits all = 0;
  for (std::uint32_t lane = 0; lane < warp_size; ++lane) all |= a[lane] | b[lane];
  // A hash can overflow in every lane of every iteration, so the lanes are reported together.
  Fault fault{.kind = FaultKind::overflow, .site = op.site, .block = block_.index};
  for_each_lane(((all & op.kept) >> safe_bits) == 0 ? 0 : lanes, [&](std::uint32_t lane) {
    const lower::Overflow overflow = judge_overflow(arithmetic, op.type_size, a[lane], b[lane]);
    if (!overflow.happens || fault.count++ > 0) return;
    fault.thread = thread_of(lane);
    fault.detail = overflow.detail;
  });
  if (fault.count > 0) launch_.output.add(fault);
}

// A flat pointer into a tile passes a row in most lanes, so they are reported together.
void Warp::guard_row(const Op& op, LaneMask lanes) {
  const Row& indices = registers_[op.inputs[0]];
  const Bits length = registers_[op.inputs[1]][0];
  LaneMask past = 0;
  for (std::uint32_t lane = 0; lane < warp_size; ++lane)
    past |= (indices[lane] & op.kept) >= length ? LaneMask{1} << lane : 0;
  past &= lanes;
  if (past == 0) return;
  const std::uint32_t lane = first_lane(past);
  launch_.output.add({FaultKind::row_overrun, op.site, static_cast<std::uint64_t>(std::popcount(past)),
                      block_.index, thread_of(lane),
                      (indices[lane] << 32) | truncate(registers_[op.inputs[2]][lane] + op.offset, 4)});
}

inline bool Warp::branch(const Op& op, Group& group) {
  const bool negated = op.source->negated;
  if (block_.recording) record_register(op, group.lanes, 1, negated ? 1 : 0);
  const LaneMask holding = lanes_where(registers_[op.inputs[0]]);
  const LaneMask taken = group.lanes & (negated ? ~holding : holding);
  if (block_.screen) block_.screen->branch(index_, op.site, taken, group.lanes & ~taken);
  if (taken == group.lanes) group.at = op.target;
  if (taken == group.lanes || taken == 0) return true;
  make_ready({op.target, taken});
  make_ready({group.at, group.lanes & ~taken});
  return false;
}

// Ends the streak, and starts one for these lanes.
void Warp::count_iteration(const Op& op, LaneMask lanes) {
  for_each_lane(streak_ == 0 ? 0 : streak_lanes_, [&](std::uint32_t lane) { iterations_[lane] += streak_; });
  streak_lanes_ = lanes;
  streak_ = 0;
  longest_streak_ = no_index;
  const std::uint32_t unwatched = launch_.options.step_limit / 2;
  for_each_lane(lanes, [&](std::uint32_t lane) {
    const std::uint32_t iterations = ++iterations_[lane];
    longest_streak_ =
        std::min(longest_streak_, iterations <= unwatched ? unwatched - iterations : watch_loops(op, lane));
  });
}

// Gives the iterations that the lane may make before it is looked at again.
std::uint32_t Warp::watch_loops(const Op& op, std::uint32_t lane) {
  const devices::RunOptions& options = launch_.options;
  while (loop_watches_.size() <= lane)
    loop_watches_.emplace_back().begin(options.step_limit, options.may_pass_step_limit);
  lower::LoopWatch& watch = loop_watches_[lane];
  if (iterations_[lane] <= watch.next_look) return watch.next_look - iterations_[lane];
  const auto count = static_cast<std::uint32_t>(op.source->inputs.size());
  for (std::uint32_t k = 0; k < count; ++k) {
    const Value& gap = op.source->inputs[k];
    watch.gaps[k] = gap_of(*op.source, k, gap.is_constant() ? gap.bits : registers_[gap.reg][lane]);
  }
  if (!watch.look(has_garbage_ ? 0 : count, iterations_[lane], options.step_limit)) {
    raise(FaultKind::step_limit, op.site, lane, watch.stop_detail(iterations_[lane]));
    launch_.output.stopped = true;
  }
  return 0;
}

[[gnu::always_inline]] inline bool Warp::close_iteration(const Op& op, Group& group) {
  if (group.lanes == streak_lanes_ && streak_ < longest_streak_) {
    ++streak_;
  } else {
    count_iteration(op, group.lanes);
  }
  launch_.poll_for_cancel();
  if (block_.recording && launch_.output.recorded_bytes > launch_.options.record_budget)
    block_.recording = false;

  if (wrote_) cycle_ = {};
  const bool cycles = std::exchange(read_in_order_, false) && cycle_.repeats_after(reads_);
  const bool polls = reads_ != 0 && (reads_ == earlier_reads_ || cycles) && !wrote_;
  if (reads_ != 0) earlier_reads_ = reads_;
  reads_ = 0;
  wrote_in_slice_ = std::exchange(wrote_, false) || wrote_in_slice_;
  if (polls) activity_ |= {.progressed = wrote_in_slice_, .polled = true};
  iterations_left_ -= polls ? iterations_per_slice : 1;
  group.at = op.target;
  if (iterations_left_ > 0 && !launch_.output.stopped) return true;
  // Once the turn is used up, the lanes that these may be waiting for get to move.
  resting_.push_back({group.at, group.lanes});
  if (block_.screen && !ready_.empty()) block_.screen->leave_lockstep();
  return false;
}

// Once no lane can move, those at the earliest convergence point pass it. False if none do.
bool Warp::release_converged() {
  if (converging_.empty() || !resting_.empty()) return false;
  Group passing{std::ranges::min(converging_, {}, &Group::at).at, 0};
  std::erase_if(converging_, [&](const Group& group) {
    if (group.at == passing.at) passing.lanes |= group.lanes;
    return group.at == passing.at;
  });
  const Op& op = launch_.decoded.ops[passing.at - 1];
  if (op.action == Action::special) read_special(op, passing.lanes);
  if (op.action == Action::special || close_iteration(op, passing)) make_ready(passing);
  return true;
}

void Warp::end_lanes(LaneMask lanes) {
  live_ &= ~lanes;
  activity_.progressed = true;
  run_ready_collectives();
}

LaneValues Warp::narrowed(std::uint32_t row, Bits kept) const {
  LaneValues values;
  narrow(registers_[row], kept, 0, values);
  return values;
}

void Warp::record_register(const Op& op, LaneMask lanes, Bits kept, Bits flipped) {
  LaneValues values;
  narrow(registers_[op.inputs[0]], kept, flipped, values);
  record(op, lanes, 0, {&values});
}

void Warp::record(const Op& op, LaneMask lanes, LaneMask skipped,
                  std::initializer_list<const LaneValues*> columns) {
  std::array<const Bits*, max_columns> rows{};
  std::ranges::transform(columns, rows.begin(), [](const LaneValues* column) { return column->data(); });
  record(op, lanes, skipped, std::span{rows.data(), columns.size()});
}

void Warp::record(const Op& op, LaneMask lanes, LaneMask skipped, std::span<const Bits* const> columns) {
  if (!block_.recording) return;
  const std::size_t before = records_.size();
  append_record(records_, op.site, lanes, skipped, columns);
  launch_.output.recorded_bytes += records_.size() - before;
}

void Warp::raise(FaultKind kind, std::uint32_t site, std::uint32_t lane, Bits detail) {
  has_garbage_ = has_garbage_ || lower::leaves_garbage(static_cast<unsigned>(kind));
  launch_.output.add({kind, site, 1, block_.index, thread_of(lane), detail});
}

}  // namespace warpwalk::cpu
