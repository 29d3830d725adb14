#include "kernels/cpu/warp.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"
#include "kernels/lower/modifiers.hpp"

namespace warpwalk::cpu {
namespace {

using lower::Action;

// Nothing here has a real speed, but a loop that waits on the clock must see it move.
constexpr Bits ticks_per_reading = 256;

// Enough to upset a race, and few enough that a seed slows a long kernel little.
constexpr std::uint32_t pauses_per_warp = 256;

std::uint32_t along(Dim3 value, char axis) {
  if (axis == 'x') return value.x;
  return axis == 'y' ? value.y : value.z;
}

Bits lane_special(const std::string& name, std::uint32_t lane) {
  const Bits own = Bits{1} << lane;
  if (name == "%laneid") return lane;
  if (name == "%lanemask_eq") return own;
  if (name == "%lanemask_lt") return own - 1;
  if (name == "%lanemask_le") return (2 * own) - 1;
  return name == "%lanemask_ge" ? ~(own - 1) : ~((2 * own) - 1);
}

}  // namespace

Warp::Warp(LaunchState& launch, BlockState& block, std::uint32_t index)
    : launch_(launch),
      block_(block),
      index_(index),
      registers_(launch.program.registers.size()),
      stack_(std::size_t{warp_size} * launch.program.stack_bytes) {
  for (const Bits constant : launch.decoded.constants) registers_.emplace_back().fill(constant);
}

void Warp::reset() {
  const std::uint64_t threads = launch_.config.block.count() - (std::uint64_t{index_} * warp_size);
  live_ = threads >= warp_size ? ~LaneMask{0} : (LaneMask{1} << threads) - 1;
  ready_ = {{0, live_}};
  rounds_.fill(0);
  pauses_left_ = launch_.order.pauses() ? pauses_per_warp : 0;
  reads_ = earlier_reads_ = 0;
  read_in_order_ = false;
  cycle_ = {};
  std::ranges::fill(stack_, unwritten_byte);
}

void Warp::begin_turn(std::int64_t rounds) {
  rounds_left_ = rounds;
  wrote_in_turn_ = false;
  for (const Group& group : resting_) make_ready(group);
  resting_.clear();
}

void Warp::make_ready(Group group) {
  if (group.lanes == 0) return;
  const auto place =
      std::ranges::find_if(ready_, [&](const Group& other) { return other.site <= group.site; });
  if (place != ready_.end() && place->site == group.site) {
    place->lanes |= group.lanes;
  } else {
    ready_.insert(place, group);
  }
}

Activity Warp::run() {
  activity_ = {};
  while (!ready_.empty() && !launch_.stopped) {
    const Group lowest = ready_.back();
    ready_.pop_back();
    run_group(lowest);
  }
  if (at_meeting_ != 0 && resting_.empty() && !launch_.stopped) {
    for_each_lane(at_meeting_, [&](std::uint32_t lane) {
      raise(FaultKind::deadlock, waiting_site_[lane], lane, mask_of(lane));
    });
    launch_.stopped = true;
  }
  return activity_;
}

void Warp::run_group(Group group) {
  const Op* ops = launch_.decoded.ops.data();
  const std::uint32_t next_group = ready_.empty() ? no_index : ready_.back().site;
  while (group.site < next_group) {
    const Op& op = ops[group.site];
    if (op.run != nullptr) {
      op.run(op, registers_.data(), group.lanes);
    } else if (!step(op, group)) {
      return;
    }
    ++group.site;
  }
  make_ready(group);
}

// False if the group has been put somewhere else than the next instruction.
bool Warp::step(const Op& op, Group& group) {
  if (pauses_left_ > 0 && pause(op, group)) return false;
  switch (op.action) {
    case Action::compute: compute_signed(op, group); return true;
    case Action::check:
      for_each_lane(group.lanes, [&](std::uint32_t lane) {
        if ((registers_[op.inputs[0]][lane] & 1) != 0) raise(op.source->fault, group.site, lane, 0);
      });
      return true;
    case Action::special: read_special(op, group.lanes); return true;
    case Action::set:
      if (block_.recording) {
        const LaneValues values = narrowed(op.inputs[0], op.source->type);
        record(group, 0, {&values});
      }
      return true;
    case Action::load:
    case Action::store: load_or_store(op, group); return true;
    case Action::atomic: atomic(op, group); return true;
    case Action::fence: record(group, 0, {}); return true;
    case Action::print: print(op, group); return true;
    case Action::barrier:
    case Action::warp_barrier:
    case Action::shuffle:
    case Action::vote: arrive(op, group); return false;
    case Action::branch: branch(op, group); return false;
    case Action::jump: make_ready({op.source->index, group.lanes}); return false;
    case Action::loop: close_round(op, group); return false;
    case Action::fail:
      for_each_lane(group.lanes, [&](std::uint32_t lane) { raise(op.source->fault, group.site, lane, 0); });
      launch_.stopped = op.source->fault == FaultKind::step_limit;
      [[fallthrough]];
    case Action::exit: end_lanes(group.lanes); return false;
    default: internal_error("an instruction has no handler");
  }
}

// Before an access, some lanes may be held until the next turn. True if all are.
bool Warp::pause(const Op& op, Group& group) {
  const bool is_access =
      op.action == Action::load || op.action == Action::store || op.action == Action::atomic;
  if (!is_access || op.source->direct) return false;
  const LaneMask held = group.lanes & launch_.order.lanes_to_pause();
  if (held == 0) return false;
  --pauses_left_;
  activity_.paused = true;
  resting_.push_back({group.site, held});
  group.lanes &= ~held;
  return group.lanes == 0;
}

void Warp::compute_signed(const Op& op, Group group) {
  const lower::Arithmetic arithmetic = arithmetic_of(*op.source);
  const std::uint32_t size = size_of(op.settings.type);
  const LaneValues& a = registers_[op.inputs[0]];
  const LaneValues& b = registers_[op.inputs[1]];
  // Nearly always every operand is too small to overflow, which vector instructions can tell at once.
  const std::uint32_t safe_bits = arithmetic == lower::Arithmetic::multiply ? (4 * size) - 1 : (8 * size) - 2;
  Bits all = 0;
  for (std::uint32_t lane = 0; lane < warp_size; ++lane) all |= a[lane] | b[lane];
  for_each_lane((truncate(all, size) >> safe_bits) == 0 ? 0 : group.lanes, [&](std::uint32_t lane) {
    const lower::Overflow overflow = judge_overflow(arithmetic, size, a[lane], b[lane]);
    if (overflow.happens) raise(FaultKind::overflow, group.site, lane, overflow.detail);
  });
  op.inner(op, registers_.data(), group.lanes);
}

void Warp::branch(const Op& op, Group group) {
  const LaneValues& condition = registers_[op.inputs[0]];
  const Bits flip = op.source->negated ? 1 : 0;
  LaneValues outcomes;
  LaneMask taken = 0;
  for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
    outcomes[lane] = (condition[lane] ^ flip) & 1;
    taken |= static_cast<LaneMask>(outcomes[lane]) << lane;
  }
  record(group, 0, {&outcomes});
  make_ready({op.source->index, group.lanes & taken});
  make_ready({group.site + 1, group.lanes & ~taken});
}

void Warp::close_round(const Op& op, Group group) {
  const std::uint32_t limit = launch_.options.step_limit;
  for_each_lane(group.lanes, [&](std::uint32_t lane) {
    if (rounds_[lane]++ < limit) return;
    raise(FaultKind::step_limit, group.site, lane, limit);
    launch_.stopped = true;
  });
  launch_.heed_caller();
  if (launch_.recorded_bytes > launch_.options.record_budget) block_.recording = false;

  if (wrote_) cycle_ = {};
  const bool cycles = std::exchange(read_in_order_, false) && cycle_.comes_round(reads_);
  const bool polls = reads_ != 0 && (reads_ == earlier_reads_ || cycles) && !wrote_;
  if (reads_ != 0) earlier_reads_ = reads_;
  reads_ = 0;
  wrote_in_turn_ = std::exchange(wrote_, false) || wrote_in_turn_;
  activity_ |= {.progressed = polls && wrote_in_turn_, .polled = polls};
  rounds_left_ -= polls ? rounds_per_turn : 1;
  // Once the turn is used up, the lanes that these may be waiting for get to move.
  group.site = op.source->index;
  if (rounds_left_ > 0) {
    make_ready(group);
  } else {
    resting_.push_back(group);
  }
}

void Warp::end_lanes(LaneMask lanes) {
  live_ &= ~lanes;
  activity_.progressed = true;
  hold_meetings();
}

void Warp::read_special(const Op& op, LaneMask lanes) {
  const std::string_view name = op.source->name;
  const LaunchConfig& config = launch_.config;
  LaneValues& result = registers_[op.results[0]];
  const auto give = [&](Bits value) {
    for_each_lane(lanes, [&](std::uint32_t lane) { result[lane] = value; });
  };
  if (name.starts_with("%tid")) {
    const bool is_row = config.block.count() == config.block.x && name.back() == 'x';
    for_each_lane(lanes, [&](std::uint32_t lane) {
      const std::uint32_t thread = (index_ * warp_size) + lane;
      result[lane] = is_row ? thread : along(config.block.position(thread), name.back());
    });
  } else if (name.starts_with("%ntid")) {
    give(along(config.block, name.back()));
  } else if (name.starts_with("%ctaid")) {
    give(along(config.grid.position(block_.index), name.back()));
  } else if (name.starts_with("%nctaid")) {
    give(along(config.grid, name.back()));
  } else if (name.starts_with("%lane")) {
    for_each_lane(lanes, [&](std::uint32_t lane) { result[lane] = lane_special(op.source->name, lane); });
  } else if (name == "activemask") {
    give(lanes);
  } else if (name == "%dynamic_smem_size") {
    give(config.shared_bytes);
  } else if (name == "%warpid") {
    give(index_);
  } else if (name.ends_with("smid")) {
    give(name == "%nsmid" ? 1 : 0);
  } else {
    give(launch_.clock += ticks_per_reading);
  }
}

LaneValues Warp::narrowed(std::uint32_t row, lower::Type type) const {
  const Bits kept = type == lower::Type::pred ? 1 : truncate(~Bits{0}, size_of(type));
  LaneValues values = registers_[row];
  for (Bits& value : values) value &= kept;
  return values;
}

void Warp::record(Group group, LaneMask skipped, std::initializer_list<const LaneValues*> columns) {
  std::array<const Bits*, max_columns> rows{};
  std::ranges::transform(columns, rows.begin(), [](const LaneValues* column) { return column->data(); });
  record(group, skipped, std::span{rows.data(), columns.size()});
}

void Warp::record(Group group, LaneMask skipped, std::span<const Bits* const> columns) {
  if (!block_.recording) return;
  const std::size_t before = records_.size();
  append_record(records_, group.site, group.lanes, skipped, columns);
  launch_.recorded_bytes += records_.size() - before;
}

void Warp::raise(FaultKind kind, std::uint32_t site, std::uint32_t lane, Bits detail) {
  const std::uint32_t thread = (index_ * warp_size) + lane;
  Fault& fault = launch_.faults[{site, kind}];
  if (fault.count == 0 || std::pair{block_.index, thread} < std::pair{fault.block, fault.thread}) {
    fault = {kind, site, fault.count, block_.index, thread, detail};
  }
  ++fault.count;
}

}  // namespace warpwalk::cpu
