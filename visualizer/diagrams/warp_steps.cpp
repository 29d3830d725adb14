#include "visualizer/diagrams/warp_steps.hpp"

#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::diagrams {
namespace {

// Enough for a library's whole reduction of a warp, which is one step.
constexpr std::size_t most_shuffles = 6;

LaneMask lanes_above(const Record& record, std::size_t column_number, Bits limit) {
  LaneMask lanes = 0;
  for_each_lane(record.lanes, [&](std::uint32_t lane) {
    if (record.columns.at(column_number)[lane] > limit) lanes |= LaneMask{1} << lane;
  });
  return lanes;
}

void note_shuffle(WarpStep& step, const Record& record) {
  Shuffle shuffle{record.lanes & ~record.skipped};
  for_each_lane(shuffle.lanes, [&](std::uint32_t lane) {
    shuffle.sources.at(lane) = record.columns[column::source_lane][lane] % warp_size;
  });
  if (step.shuffles.empty() || step.shuffles.back() != shuffle) step.shuffles.push_back(shuffle);
}

void note_tick(WarpStep& step, const replay::ExecutionOrder& order, const replay::RecordSlice& slice) {
  const Site& site = order.site(slice.tick);
  const auto with_record = [&](auto use) {
    order.for_each_warp(slice.tick, {slice.warp, slice.warp + 1},
                        [&](std::uint32_t, const Record& record) { use(record); });
  };
  if (site.kind == SiteKind::barrier || site.kind == SiteKind::warp_barrier) {
    step.at_barrier |= slice.lanes;
  } else if (site.kind == SiteKind::branch && !site.in_library && step.one_way == 0) {
    with_record([&](const Record& record) {
      const LaneMask taken = lanes_above(record, column::value, 0);
      if (taken == 0 || taken == record.lanes) return;
      step.one_way = record.lanes & ~taken;
      step.other_way = taken;
    });
  } else if (site.kind == SiteKind::shuffle && step.shuffles.size() < most_shuffles) {
    with_record([&](const Record& record) { note_shuffle(step, record); });
  } else if (site.kind == SiteKind::vote && (slice.lanes & ~step.voting) != 0) {
    with_record([&](const Record& record) {
      step.yes_or_no = (step.voting == 0 || step.yes_or_no) && lanes_above(record, column::given, 1) == 0;
      step.voting_yes |= lanes_above(record, column::given, 0) & ~step.voting;
      step.voting |= record.lanes;
    });
  }
}

}  // namespace

std::vector<WarpStep> warp_steps(const replay::Replay& replay, const WarpIndex& index, std::uint64_t block,
                                 std::uint32_t warp, std::uint32_t first, std::uint32_t end) {
  std::vector<WarpStep> steps(end - first);
  if (steps.empty()) return steps;
  const std::uint32_t launch = replay.steps().at(first).launch;
  const replay::ExecutionOrder& order = replay.order(launch);
  const std::uint32_t number = order.warps_of(block).value().first + warp;
  const LaneMask lanes = lanes_of_warp(replay.launch(launch).config, warp);
  const auto is_wait = [&](std::uint32_t tick) {
    return replay::is_warp_collective(order.site(tick).kind) ||
           replay.steps()[replay.step_of(launch, tick)].kind == replay::StepKind::barrier;
  };

  // Backwards, so that each lane's next tick is known.
  auto next = index.next_ticks(number, replay.steps().at(end - 1).end_tick, lanes);
  for (std::uint32_t k = end; k-- > first;) {
    WarpStep& step = steps[k - first];
    const replay::Step& here = replay.steps()[k];
    for_each_lane(lanes, [&](std::uint32_t lane) {
      if (next.at(lane) != no_index) step.going_on |= LaneMask{1} << lane;
    });
    const std::size_t earlier = order.history(number, here.first_tick).size();
    for (const std::uint32_t slice_number : order.history(number, here.end_tick).subspan(earlier)) {
      const replay::RecordSlice& slice = order.slice(slice_number);
      for_each_lane(slice.lanes & ~step.running, [&](std::uint32_t lane) { next.at(lane) = slice.tick; });
      step.running |= slice.lanes;
      note_tick(step, order, slice);
    }
    for_each_lane(step.going_on & ~step.running, [&](std::uint32_t lane) {
      if (is_wait(next.at(lane))) step.waiting |= LaneMask{1} << lane;
    });
    step.cut_short = step.running & ~step.going_on & order.cut_short(number);
  }
  return steps;
}

}  // namespace warpwalk::diagrams
