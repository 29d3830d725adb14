#include "visualizer/findings/unchecked.hpp"

#include <algorithm>

#include "messages/findings.hpp"
#include "visualizer/findings/host_findings.hpp"
#include "visualizer/findings/launch_sequences.hpp"

namespace warpwalk::findings {
namespace {

using enum FindingKind;

// The guards look for these in every block.
bool needs_no_records(FindingKind kind) {
  return kind == out_of_bounds || kind == misaligned || kind == failed_assert || kind == step_limit ||
         kind == deadlock;
}

// Whether a launch reads an array of which the trace has only the start.
bool reads_unknown_memory(const replay::Replay& replay, std::uint32_t launch) {
  const Trace& trace = replay.trace();
  return std::ranges::any_of(replay.order(launch).regions().read, [&](unsigned region) {
    const std::uint32_t array = region - first_device_region;
    return array < trace.arrays.size() &&
           !contents_before(trace, array, launch).holds(0, trace.arrays[array].size);
  });
}

}  // namespace

void note_unchecked(const replay::Replay& replay, Report& report) {
  const Trace& trace = replay.trace();
  const LaunchSequence all{0, static_cast<std::uint32_t>(trace.launches.size())};
  const bool is_cut_short = !trace.finished || std::ranges::any_of(trace.launches, &Launch::stopped) ||
                            (trace.host && trace.host->ending.kind == EndingKind::interrupted);
  const bool all_recorded =
      is_all_recorded(replay, all) &&
      !(trace.host && std::ranges::any_of(trace.host->calls, replay::is_left_out_launch));
  for (const FindingKind kind : all_finding_kinds()) {
    if (needs_host(kind)) continue;
    if (is_cut_short || (!all_recorded && !needs_no_records(kind))) report.not_fully_checked.insert(kind);
  }
  for (std::uint32_t launch = 0; launch < all.end; ++launch) {
    if (reads_unknown_memory(replay, launch)) report.not_fully_checked.insert(uninitialized_read);
  }
}

std::string unchecked_text(const Report& report) {
  if (report.not_fully_checked.empty()) return "";
  if (report.not_fully_checked.contains(out_of_bounds)) return msg::run_cut_short().text();
  // If even the costs are partial, there are too many kinds to name.
  std::vector<Message> kinds;
  for (const FindingKind kind : report.not_fully_checked) {
    if (!report.not_fully_checked.contains(bank_conflict)) kinds.emplace_back(to_string(kind));
  }
  return msg::run_too_large(kinds).text();
}

}  // namespace warpwalk::findings
