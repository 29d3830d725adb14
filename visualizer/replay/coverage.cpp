#include "visualizer/replay/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "visualizer/replay/host_calls.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::replay {

ThreadTotals thread_totals(const Trace& trace) {
  ThreadTotals totals;
  for (const Launch& launch : trace.launches) {
    const auto complete = std::ranges::count(launch.blocks, true, &RecordedBlock::complete);
    totals.all += launch.config.grid.count() * launch.config.block.count();
    ++totals.launches;
    totals.recorded += static_cast<std::uint64_t>(complete) * launch.config.block.count();
  }
  for (const HostCall& call : trace.host ? std::span(trace.host->calls) : std::span<const HostCall>{}) {
    if (!is_left_out_launch(call)) continue;
    totals.all += call.grid.count() * call.block.count();
    ++totals.launches;
  }
  return totals;
}

std::string partial_count_text(const Trace& trace) {
  const ThreadTotals threads = thread_totals(trace);
  if (threads.recorded == threads.all && trace.finished) return "";
  return fmt::format("These counts cover only part of the run: the trace holds {} of {} in full.",
                     fmt::group_digits(threads.recorded), count_of(threads.all, "thread"));
}

bool has_left_out_launches(const Trace& trace) {
  return trace.host && std::ranges::any_of(trace.host->calls, is_left_out_launch);
}

std::string partial_cost_text(const Trace& trace) {
  const bool leaves_out = has_left_out_launches(trace);
  const auto is_counted = [&](const Launch& launch) {
    return (launch.screening && launch.screening->has_all(SuspectKind::cost)) ||
           (!leaves_out && is_recorded_whole(launch));
  };
  return trace.finished && std::ranges::all_of(trace.launches, is_counted) ? "" : partial_count_text(trace);
}

}  // namespace warpwalk::replay
