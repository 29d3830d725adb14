// Where lanes wait for each other: barriers, shuffles and votes. They may meet from different sites.
#include "kernels/base/vectorised.hpp"
#include "kernels/devices/atomic_rule.hpp"
#include "kernels/devices/cpu/warp.hpp"

namespace warpwalk::cpu {
namespace {

LaneMask lanes_holding(Bits value, const LaneValues& given, LaneMask lanes) {
  LaneMask same = 0;
  for_each_lane(lanes, [&](std::uint32_t lane) { same |= given[lane] == value ? LaneMask{1} << lane : 0; });
  return same;
}

// What a vote, a match or a reduction gives the lane that offered `own`.
Bits tally(const Instruction& vote, const LaneValues& given, LaneMask lanes, Bits own) {
  if (vote.name == "redux") {
    Bits total = given[first_lane(lanes)];
    for_each_lane(lanes & (lanes - 1), [&](std::uint32_t lane) {
      total = devices::apply_atomic(vote, Space::shared, total, given[lane], 0);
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

inline lower::ShuffleSource source_of(const Op& shuffle, const Row* registers, std::uint32_t lane) {
  return shuffle_source(shuffle.shuffle_mode, lane, static_cast<unsigned>(registers[shuffle.inputs[1]][lane]),
                        static_cast<unsigned>(registers[shuffle.inputs[2]][lane]));
}

WARPWALK_VECTORISED void find_sources(const Op& shuffle, const Row* registers, LaneValues& __restrict sources,
                                      Row& __restrict in_range) {
  for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
    const lower::ShuffleSource source = source_of(shuffle, registers, lane);
    sources[lane] = source.lane;
    in_range[lane] = source.in_range ? 1 : 0;
  }
}

}  // namespace

LaneMask Warp::mask_of(std::uint32_t lane) const {
  return static_cast<LaneMask>(registers_[op_of(lane).last_input()][lane]);
}

LaneMask Warp::waiting_with(std::uint32_t lane, LaneMask among) const {
  LaneMask same = 0;
  for_each_lane(among, [&](std::uint32_t other) {
    if (waiting_at_[other] == waiting_at_[lane]) same |= LaneMask{1} << other;
  });
  return same;
}

void Warp::wait_at_barrier(const Op& op, Group group) {
  at_barrier_ |= group.lanes;
  barred_.push_back(group);
  if (!block_.recording) return;
  op.source->inputs.empty() ? record(op, group.lanes, 0, {}) : record_register(op, group.lanes, 1);
}

// The usual shuffle or __syncwarp, where all that its mask names come together. False if it is another.
bool Warp::run_collective_now(const Op& op, LaneMask lanes) {
  const Row& masks = registers_[op.last_input()];
  Bits uneven = 0;
  for (const Bits mask : masks) uneven |= static_cast<LaneMask>(~mask);
  if (uneven != 0 || lanes != all_lanes || op.action == Action::vote) return false;
  LaneValues whole;
  whole.fill(all_lanes);
  if (op.action == Action::warp_barrier) {
    if (block_.screen) block_.screen->meet_in_warp(index_, op.site, lanes, all_lanes, 0);
    record(op, lanes, 0, {&whole});
    return true;
  }
  const LaneValues given = narrowed(op.inputs[0], op.kept);
  Row received;
  Row in_range;
  LaneValues sources;
  find_sources(op, registers_.data(), sources, in_range);
  for (std::uint32_t lane = 0; lane < warp_size; ++lane) received[lane] = given[sources[lane]];
  if (block_.screen) block_.screen->shuffle(index_, sources);
  registers_[op.results[0]] = received;
  if (op.source->results.size() > 1) registers_[op.results[1]] = in_range;
  record(op, lanes, 0, {&whole, &given, &received, &sources});
  return true;
}

void Warp::arrive(const Op& op, Group group) {
  for_each_lane(group.lanes, [&](std::uint32_t lane) { waiting_at_[lane] = group.at - 1; });
  LaneMask outside = 0;
  for_each_lane(group.lanes, [&](std::uint32_t lane) {
    if (has_lane(mask_of(lane), lane)) return;
    outside |= LaneMask{1} << lane;
    raise(FaultKind::outside_mask, op.site, lane, mask_of(lane));
  });
  if (outside != 0) run_collective(outside, false);
  at_collective_ |= group.lanes & ~outside;
  run_ready_collectives();
}

void Warp::run_ready_collectives() {
  for (LaneMask unchecked = at_collective_; unchecked != 0;) {
    const auto first = first_lane(unchecked);
    const LaneMask mask = mask_of(first);
    LaneMask present = 0;
    for_each_lane(unchecked, [&](std::uint32_t lane) {
      if (mask_of(lane) == mask && op_of(lane).collective_kind == op_of(first).collective_kind)
        present |= LaneMask{1} << lane;
    });
    unchecked &= ~present;
    if (present != (mask & live_)) continue;
    at_collective_ &= ~present;
    run_collective(present, true);
  }
}

// Lanes that do not take part receive 0, and so does a shuffle from such a lane.
void Warp::run_collective(LaneMask lanes, bool take_part) {
  const Instruction& kind = *op_of(first_lane(lanes)).source;
  const Bits kept = op_of(first_lane(lanes)).kept;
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
      const lower::ShuffleSource source = source_of(op, registers_.data(), lane);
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

  if (block_.screen && take_part) {
    block_.screen->shuffle(index_, sources);
    LaneMask read = 0;
    for_each_lane(kind.action == Action::shuffle ? lanes : 0,
                  [&](std::uint32_t lane) { read |= LaneMask{1} << sources[lane]; });
    block_.screen->meet_in_warp(index_, op_of(first_lane(lanes)).site, lanes,
                                static_cast<LaneMask>(masks[first_lane(lanes)]), read);
  }
  const std::array<const Bits*, 4> columns{masks.data(), given.data(), received.data(), sources.data()};
  while (lanes != 0) {
    const std::uint32_t first = first_lane(lanes);
    const Op& op = op_of(first);
    const LaneMask together = waiting_with(first, lanes);
    lanes &= ~together;
    record(op, together, take_part ? 0 : together,
           std::span{columns.data(), column_count(launch_.program.kernel.sites[op.site])});
    make_ready({waiting_at_[first] + 1, together});
  }
}

std::uint32_t Warp::barrier_votes() const {
  int votes = 0;
  for (const Group& group : barred_) {
    const Op& op = launch_.decoded.ops[group.at - 1];
    if (!op.source->inputs.empty())
      votes += std::popcount(group.lanes & lanes_where(registers_[op.inputs[0]]));
  }
  return static_cast<std::uint32_t>(votes);
}

void Warp::span_barrier_sites(std::uint32_t& lowest, std::uint32_t& highest) const {
  for (const Group& group : barred_) {
    const std::uint32_t site = launch_.decoded.ops[group.at - 1].site;
    lowest = std::min(lowest, site);
    highest = std::max(highest, site);
  }
}

void Warp::pass_barrier(std::uint32_t votes, std::uint32_t threads) {
  for (const Group& group : barred_) {
    make_ready(group);
    const Op& op = launch_.decoded.ops[group.at - 1];
    if (op.source->results.empty()) continue;
    Bits result = votes;
    if (op.source->operation == Operation::bit_and) result = votes == threads ? 1 : 0;
    if (op.source->operation == Operation::bit_or) result = votes != 0 ? 1 : 0;
    for_each_lane(group.lanes, [&](std::uint32_t lane) { registers_[op.results[0]][lane] = result; });
  }
  barred_.clear();
  at_barrier_ = 0;
}

}  // namespace warpwalk::cpu
