#include "visualizer/findings/report.hpp"

#include <algorithm>
#include <deque>

#include "kernels/trace/library_kernel.hpp"
#include "messages/findings.hpp"
#include "visualizer/findings/flow_checks.hpp"
#include "visualizer/findings/host_findings.hpp"
#include "visualizer/findings/launch_checks.hpp"
#include "visualizer/replay/jobs.hpp"

namespace warpwalk::findings {
namespace {

using enum FindingKind;

// The guards look for these in every block.
bool needs_no_records(FindingKind kind) {
  return kind == out_of_bounds || kind == misaligned || kind == failed_assert || kind == step_limit ||
         kind == deadlock;
}

void examine_host(const TracedProgram& traced, Findings& findings) {
  for (const auto find : {find_failed_calls, find_short_copies, find_stream_races, find_unawaited_launch,
                          find_crash, find_leaks, find_host_waits})
    find(traced, findings);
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

// A kernel that is launched again has the same bugs again.
void merge_launches(Findings& findings) {
  Findings merged;
  for (Finding& finding : findings) {
    const auto same = std::ranges::find_if(merged, [&](const Finding& other) {
      return other.calls.empty() && finding.calls.empty() && other.launch != finding.launch &&
             other.kind == finding.kind && other.places[0] == finding.places[0] &&
             other.array == finding.array;
    });
    if (same == merged.end()) {
      merged.push_back(std::move(finding));
    } else {
      same->count += finding.count;
      same->causes_error = same->causes_error || finding.causes_error;
    }
  }
  findings = std::move(merged);
}

// A finding judges the code, so it must not depend on who won a race. Only its step does.
Report analyse_in_any_order(const replay::Replay& replay, ReportOptions options) {
  const replay::Replay level(replay.shared_trace(), replay::RecordedOrder::kept_if_ordered);
  options.keeps_flow = false;
  Report report = analyse(level, options);
  report.flow = nullptr;
  for (Finding& finding : report.findings) {
    const replay::ThreadId thread = finding.threads.empty() ? replay::ThreadId{} : finding.threads.front();
    if (finding.has_step()) finding.step = replay.matching_step(level, finding.step, thread);
  }
  return report;
}

}  // namespace

LineCost Report::total_cost() const {
  LineCost total;
  for (const auto& [place, cost] : costs) total += cost;
  return total;
}

std::string tally_text(const Findings& findings) {
  std::vector<Message> counts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    const auto count = std::ranges::count(findings, severity, &Finding::severity);
    if (count > 0) counts.push_back(msg::counted(count, to_string(severity)));
  }
  return msg::tally(counts).text();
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

Report analyse(const replay::Replay& replay, const ReportOptions& options) {
  if (replay.follows_conflicts()) return analyse_in_any_order(replay, options);
  Report report;
  const Trace& trace = replay.trace();
  FlowChecks flow(replay, options);
  replay::Jobs jobs{[&] { flow.prepare(); }};
  taint::Tracker tracker;
  std::deque<LaunchChecks> launches;
  for (std::uint32_t launch = 0; launch < trace.launches.size(); ++launch)
    launches.emplace_back(TracedLaunch(replay, launch), options.budget, tracker).add_jobs(jobs);
  replay::run_jobs(jobs, options.abandoned);
  if (options.abandoned()) return report;
  for (LaunchChecks& launch : launches) launch.follow_garbage();
  for (LaunchChecks& launch : launches) launch.add_to(report);
  if (trace.host) examine_host(TracedProgram(replay), report.findings);
  flow.examine(tracker, report);
  note_unchecked(replay, report);
  // How a library's kernel does its work is not the user's to fix.
  std::erase_if(report.findings, [&](const Finding& finding) {
    return finding.severity() != Severity::error && finding.calls.empty() &&
           finding.launch < trace.launches.size() && is_library_kernel(replay.kernel(finding.launch));
  });
  merge_launches(report.findings);
  for (Finding& finding : report.findings) finding.language = trace.language;
  std::ranges::stable_sort(report.findings, {},
                           [](const Finding& finding) { return std::pair{finding.kind, finding.step}; });
  return report;
}

}  // namespace warpwalk::findings
