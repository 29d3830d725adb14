// Where lanes wait for each other: barriers, shuffles and votes. They may meet from different sites.
#include "kernels/cpu/warp.hpp"
#include "kernels/device/atomic_rule.hpp"
#include "kernels/lower/modifiers.hpp"

namespace warpwalk::cpu {
namespace {

using lower::Action;

LaneMask lanes_holding(Bits value, const LaneValues& given, LaneMask lanes) {
  LaneMask same = 0;
  for_each_lane(lanes, [&](std::uint32_t lane) { same |= given[lane] == value ? LaneMask{1} << lane : 0; });
  return same;
}

// What a vote, a match or a reduction gives the lane that offered `own`.
Bits tally(const lower::Instruction& vote, const LaneValues& given, LaneMask lanes, Bits own) {
  if (vote.name == "redux") {
    Bits total = given[static_cast<std::size_t>(std::countr_zero(lanes))];
    for_each_lane(lanes & (lanes - 1), [&](std::uint32_t lane) {
      total = apply_atomic(vote, Space::shared, total, given[lane], 0);
    });
    return total;
  }
  const LaneMask agreeing = lanes_holding(own, given, lanes);
  if (vote.name == "match") return vote.has("any") || agreeing == lanes ? agreeing : 0;
  const LaneMask ayes = own != 0 ? agreeing : lanes & ~agreeing;
  if (vote.has("ballot")) return ayes;
  if (vote.has("all")) return ayes == lanes ? 1 : 0;
  if (vote.has("any")) return ayes != 0 ? 1 : 0;
  return agreeing == lanes ? 1 : 0;
}

lower::Type given_type(const lower::Instruction& instruction) {
  return instruction.name == "vote" ? lower::Type::pred : instruction.type;
}

}  // namespace

LaneMask Warp::mask_of(std::uint32_t lane) const {
  const Op& op = op_of(lane);
  return static_cast<LaneMask>(registers_[op.inputs[op.source->inputs.size() - 1]][lane]);
}

LaneMask Warp::waiting_with(std::uint32_t lane, LaneMask among) const {
  LaneMask same = 0;
  for_each_lane(among, [&](std::uint32_t other) {
    if (waiting_site_[other] == waiting_site_[lane]) same |= LaneMask{1} << other;
  });
  return same;
}

void Warp::arrive(const Op& op, Group group) {
  for_each_lane(group.lanes, [&](std::uint32_t lane) { waiting_site_[lane] = group.site; });
  if (op.action == Action::barrier) {
    at_barrier_ |= group.lanes;
    const LaneValues votes = narrowed(op.inputs[0], lower::Type::pred);
    const Bits* column = votes.data();
    record(group, 0, std::span{&column, op.source->inputs.size()});
    return;
  }
  LaneMask outside = 0;
  for_each_lane(group.lanes, [&](std::uint32_t lane) {
    if (has_lane(mask_of(lane), lane)) return;
    outside |= LaneMask{1} << lane;
    raise(FaultKind::outside_mask, group.site, lane, mask_of(lane));
  });
  if (outside != 0) meet(outside, false);
  at_meeting_ |= group.lanes & ~outside;
  hold_meetings();
}

void Warp::hold_meetings() {
  for (LaneMask unchecked = at_meeting_; unchecked != 0;) {
    const auto first = static_cast<std::uint32_t>(std::countr_zero(unchecked));
    const LaneMask mask = mask_of(first);
    LaneMask present = 0;
    for_each_lane(unchecked, [&](std::uint32_t lane) {
      if (mask_of(lane) == mask && op_of(lane).meeting_kind == op_of(first).meeting_kind)
        present |= LaneMask{1} << lane;
    });
    unchecked &= ~present;
    if (present != (mask & live_)) continue;
    at_meeting_ &= ~present;
    meet(present, true);
  }
}

// Lanes that do not take part receive 0, and so does a shuffle from such a lane.
void Warp::meet(LaneMask lanes, bool take_part) {
  const lower::Instruction& kind = *op_of(static_cast<std::uint32_t>(std::countr_zero(lanes))).source;
  const Bits kept = given_type(kind) == lower::Type::pred ? 1 : truncate(~Bits{0}, size_of(kind.type));
  const lower::ShuffleMode mode = shuffle_mode(kind);
  LaneValues masks{};
  LaneValues given{};
  LaneValues received{};
  LaneValues sources{};
  for_each_lane(lanes, [&](std::uint32_t lane) {
    masks[lane] = mask_of(lane);
    given[lane] = registers_[op_of(lane).inputs[0]][lane] & kept;
  });
  for_each_lane(kind.action == Action::warp_barrier ? 0 : lanes, [&](std::uint32_t lane) {
    const Op& op = op_of(lane);
    bool holds = false;
    sources[lane] = lane;
    if (take_part && kind.action == Action::shuffle) {
      const lower::ShuffleSource source =
          shuffle_source(mode, lane, static_cast<unsigned>(registers_[op.inputs[1]][lane]),
                         static_cast<unsigned>(registers_[op.inputs[2]][lane]));
      sources[lane] = source.lane;
      received[lane] = given[source.lane];
      holds = source.in_range;
    } else if (take_part) {
      received[lane] = tally(kind, given, lanes, given[lane]);
      holds = received[lane] != 0;
    }
    registers_[op.results[0]][lane] = received[lane];
    if (op.source->results.size() > 1) registers_[op.results[1]][lane] = holds ? 1 : 0;
  });

  const std::array<const Bits*, 4> columns{masks.data(), given.data(), received.data(), sources.data()};
  while (lanes != 0) {
    const auto first = static_cast<std::uint32_t>(std::countr_zero(lanes));
    const Group group{waiting_site_[first], waiting_with(first, lanes)};
    lanes &= ~group.lanes;
    record(group, take_part ? 0 : group.lanes,
           std::span{columns.data(), column_count(launch_.program.kernel.sites[group.site])});
    make_ready({group.site + 1, group.lanes});
  }
}

std::uint32_t Warp::barrier_votes() const {
  std::uint32_t votes = 0;
  for_each_lane(at_barrier_, [&](std::uint32_t lane) {
    const Op& op = op_of(lane);
    if (!op.source->inputs.empty()) votes += static_cast<std::uint32_t>(registers_[op.inputs[0]][lane] & 1);
  });
  return votes;
}

void Warp::pass_barrier(std::uint32_t votes, std::uint32_t threads) {
  while (at_barrier_ != 0) {
    const auto first = static_cast<std::uint32_t>(std::countr_zero(at_barrier_));
    const Op& op = op_of(first);
    const LaneMask lanes = waiting_with(first, at_barrier_);
    at_barrier_ &= ~lanes;
    make_ready({waiting_site_[first] + 1, lanes});
    if (op.source->results.empty()) continue;
    Bits result = votes;
    if (op.source->operation == Operation::bit_and) result = votes == threads ? 1 : 0;
    if (op.source->operation == Operation::bit_or) result = votes != 0 ? 1 : 0;
    for_each_lane(lanes, [&](std::uint32_t lane) { registers_[op.results[0]][lane] = result; });
  }
}

}  // namespace warpwalk::cpu
