#include "kernels/timing/estimate/timeline.hpp"

#include <algorithm>
#include <cmath>

namespace warpwalk::estimate {
namespace {

constexpr double shortest_stretch = 48;
constexpr double longest_stretch = 2400;
constexpr std::size_t most_shown_spans = 1500;

// Half of all waiting is in waits at least this long.
double typical_wait(const std::vector<SimulatedSpan>& spans) {
  std::vector<double> waits;
  double total = 0;
  for (const SimulatedSpan& span : spans) total += waits.emplace_back(span.end - span.start);
  std::ranges::sort(waits);
  double so_far = 0;
  for (const double wait : waits) {
    so_far += wait;
    if (so_far >= total / 2) return wait;
  }
  return 0;
}

std::vector<results::WarpSpan> spans_within(const std::vector<SimulatedSpan>& spans, double start, double end,
                                            const MachineModel& model) {
  const auto cycle = [&](double at) {
    return static_cast<std::uint32_t>(std::lround(std::clamp(at, start, end) - start));
  };
  std::vector<results::WarpSpan> shown;
  for (const SimulatedSpan& span : spans) {
    const results::WarpSpan next{span.warp, cycle(span.start), cycle(span.end), span.state,
                                 model.ops[span.op].place};
    if (next.start == next.end) continue;
    if (!shown.empty() && shown.back().warp == next.warp && shown.back().end == next.start &&
        shown.back().state == next.state && shown.back().place == next.place) {
      shown.back().end = next.end;
    } else {
      shown.push_back(next);
    }
  }
  return shown;
}

results::SchedulerTimeline timeline_of(const SmWork& work) {
  std::vector<SimulatedSpan> spans = simulate(work).spans;
  results::SchedulerTimeline timeline{.warps = work.shown_warps};
  if (spans.empty()) return timeline;
  const double first = std::ranges::min(spans, {}, &SimulatedSpan::start).start;
  // The last spans may run on past the end of a simulation that was cut off.
  const double last = spans.back().end;
  double issuing = 0;
  for (const SimulatedSpan& span : spans)
    issuing += span.state == results::WarpState::issues && span.end <= last ? span.end - span.start : 0;
  timeline.issue_share = std::min(issuing / (last - first), 1.0);

  std::ranges::stable_sort(spans, {}, &SimulatedSpan::warp);
  double length =
      std::min(std::clamp(3 * typical_wait(spans), shortest_stretch, longest_stretch), last - first);
  for (;; length *= 0.7) {
    const double start = std::floor(first + ((last - first - length) / 2));
    timeline.cycles = static_cast<std::uint32_t>(std::ceil(length));
    timeline.spans = spans_within(spans, start, start + timeline.cycles, work.model);
    if (timeline.spans.size() <= most_shown_spans) return timeline;
  }
}

}  // namespace

std::vector<results::SchedulerTimeline> timelines_of(SmWork work) {
  const auto on_sm = static_cast<std::uint32_t>(work.resident * work.blocks.front()->warps.size());
  const std::uint32_t own = (on_sm + schedulers_per_sm - 1) / schedulers_per_sm;
  std::vector<results::SchedulerTimeline> timelines;
  for (std::uint32_t warps = 1; warps < 2 * own; warps *= 2) {
    work.shown_warps = std::min(warps, own);
    timelines.push_back(timeline_of(work));
  }
  return timelines;
}

}  // namespace warpwalk::estimate
