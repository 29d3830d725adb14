#include "visualizer/findings/report.hpp"

#include <algorithm>
#include <deque>

#include "kernels/trace/library_kernel.hpp"
#include "messages/expected.hpp"
#include "messages/findings.hpp"
#include "messages/stops.hpp"
#include "visualizer/findings/flow_checks.hpp"
#include "visualizer/findings/host_findings.hpp"
#include "visualizer/findings/launch_checks.hpp"
#include "visualizer/findings/optimised_costs.hpp"
#include "visualizer/findings/root_causes.hpp"
#include "visualizer/findings/unchecked.hpp"
#include "visualizer/findings/wrong_results.hpp"
#include "visualizer/replay/coverage.hpp"
#include "visualizer/replay/jobs.hpp"

namespace warpwalk::findings {
namespace {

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

bool is_worth_keeping_flow(const Trace& trace) {
  constexpr std::uint64_t most_threads = 1U << 16;
  return replay::thread_totals(trace).recorded <= most_threads;
}

LineCost Report::total_cost() const {
  LineCost total;
  for (const auto& [place, cost] : costs) total += cost;
  return total;
}

bool Report::may_miss_bugs() const {
  return std::ranges::any_of(not_fully_checked,
                             [](FindingKind kind) { return severity_of(kind) != Severity::note; });
}

std::string tally_text(const Report& report) {
  std::vector<Message> counts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    const auto count = std::ranges::count(report.findings, severity, &Finding::severity);
    if (count > 0) counts.push_back(msg::counted(count, to_string(severity)));
  }
  if (!report.too_long.empty()) return msg::tally_too_long(counts).text();
  return (report.may_miss_bugs() ? msg::tally_so_far(counts) : msg::tally(counts)).text();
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
  follow_optimised_build(replay, report.findings);
  // How a library's kernel does its work is not the user's to fix.
  std::erase_if(report.findings, [&](const Finding& finding) {
    return finding.severity() != Severity::error && finding.calls.empty() &&
           finding.launch < trace.launches.size() && is_library_kernel(replay.kernel(finding.launch));
  });
  merge_launches(report.findings);
  for (Finding& finding : report.findings) finding.language = trace.language;
  std::ranges::stable_sort(report.findings, {},
                           [](const Finding& finding) { return std::pair{finding.kind, finding.step}; });
  put_causes_first(replay, report.findings);
  add_wrong_results(replay, report);
  return report;
}

}  // namespace warpwalk::findings
