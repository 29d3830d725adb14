#include "visualizer/findings/report.hpp"

#include <algorithm>

#include "visualizer/findings/faults.hpp"
#include "visualizer/findings/flow_findings.hpp"
#include "visualizer/findings/meetings.hpp"
#include "visualizer/findings/overflows.hpp"
#include "visualizer/findings/races.hpp"
#include "visualizer/findings/unwritten_reads.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk {
namespace {

using enum FindingKind;

// The flow's size for each lane of a record, at the least.
constexpr std::uint64_t flow_bytes_per_event = 24;
// Each costs several passes over the flow.
constexpr std::size_t most_outputs_examined = 16;

// The guards look for these in every block.
bool needs_no_records(FindingKind kind) {
  return kind == out_of_bounds || kind == misaligned || kind == failed_assert || kind == step_limit ||
         kind == deadlock;
}

// After these, the values depend on the schedule or the run was cut off, so its data flow proves nothing.
bool spoils_flow(const Finding& finding) {
  return finding.kind == race || finding.kind == deadlock || finding.kind == step_limit ||
         finding.kind == failed_assert || finding.kind == barrier_divergence || finding.kind == warp_mask;
}

void examine_launch(const Scene& scene, const ReportOptions& options, Report& report) {
  explain_faults(scene, report.findings);
  find_missed_meetings(scene, report.findings);
  if (!find_races(scene, options.budget, report.findings))
    report.not_fully_checked.insert({race, same_value_race, missing_fence});
  if (options.abandoned()) return;
  if (!find_unwritten_reads(scene, options.budget, report.findings))
    report.not_fully_checked.insert(uninitialized_read);
  find_atomic_overflows(scene, report.findings);
  count_costs(scene, report.costs, report.findings);
}

std::shared_ptr<const Flow> whole_flow(const Replay& replay, std::uint64_t budget) {
  std::uint64_t events = 0;
  for (std::uint32_t launch = 0; launch < replay.trace().launches.size(); ++launch) {
    const Order& order = replay.order(launch);
    for (std::uint32_t beat = 0; beat < order.beat_count(); ++beat) {
      for (const Piece& piece : order.pieces(beat))
        events += static_cast<std::uint64_t>(std::popcount(piece.lanes));
    }
  }
  if (events * flow_bytes_per_event > budget) return nullptr;
  auto flow = std::make_shared<const Flow>(build_flow(replay, {.budget = budget}));
  return flow->complete ? flow : nullptr;
}

void examine_reductions(const Outcome& outcome, Report& report) {
  std::set<unsigned> examined;
  std::size_t count = 0;
  for (const Output& output : outcome.outputs()) {
    if (output.is_partial) continue;
    if (++count > most_outputs_examined) return report.not_fully_checked.insert({lost_input, double_counted});
    const std::set<unsigned> inputs = outcome.reduced_inputs(output);
    // The two arrays of a dot product are lost together, and that is one cause.
    for (const std::size_t before = report.findings.size(); const unsigned input : inputs) {
      if (examined.insert(input).second && report.findings.size() == before)
        find_lost_input(outcome, output, input, report.findings);
    }
    if (!inputs.empty()) find_double_counting(outcome, output, inputs, report.findings);
  }
}

void examine_flow(const Replay& replay, bool all_recorded, const ReportOptions& options, Report& report) {
  report.flow = whole_flow(replay, options.budget);
  const bool is_whole = report.flow && all_recorded;
  if (!is_whole) report.not_fully_checked.insert({warp_mask, lost_input, double_counted, unwritten_output});
  if (options.abandoned() || std::ranges::any_of(report.findings, spoils_flow) || !replay.trace().finished)
    return;
  const Flow sample = report.flow ? Flow{} : build_flow(replay, {.block = 0, .budget = options.budget});
  const Outcome outcome(replay, report.flow ? *report.flow : sample);
  find_stray_shuffles(outcome, report.findings);
  if (std::ranges::any_of(report.findings, spoils_flow)) return;
  if (is_whole) examine_reductions(outcome, report);
  find_unwritten_output(outcome, is_whole, report.findings);
}

// A kernel that is launched again has the same bugs again.
void merge_launches(Findings& findings) {
  Findings merged;
  for (Finding& finding : findings) {
    const auto same = std::ranges::find_if(merged, [&](const Finding& other) {
      return other.launch != finding.launch && other.kind == finding.kind &&
             other.places[0] == finding.places[0] && other.array == finding.array;
    });
    if (same == merged.end()) {
      merged.push_back(std::move(finding));
    } else {
      same->count += finding.count;
    }
  }
  findings = std::move(merged);
}

}  // namespace

LineCost Report::total_cost() const {
  LineCost total;
  for (const auto& [place, cost] : costs) {
    total.shared_wavefronts += cost.shared_wavefronts;
    total.global_sectors += cost.global_sectors;
    total.atomic_turns += cost.atomic_turns;
    total.branches += cost.branches;
    total.divergent_branches += cost.divergent_branches;
  }
  return total;
}

std::string tally_text(const Findings& findings) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    const auto count = static_cast<std::uint64_t>(std::ranges::count(findings, severity, &Finding::severity));
    if (count > 0) parts.push_back(count_of(count, to_string(severity)));
  }
  return parts.empty() ? "No findings" : listed(parts);
}

std::string unchecked_text(const Report& report) {
  if (report.not_fully_checked.empty()) return "";
  if (report.not_fully_checked.contains(out_of_bounds))
    return "The run was cut short, so it may have more bugs than were found.";
  std::vector<std::string> kinds;
  kinds.reserve(report.not_fully_checked.size());
  for (const FindingKind kind : report.not_fully_checked) kinds.emplace_back(to_string(kind));
  return "This run is too large to check fully for " + listed(kinds) + ". Check a smaller one too.";
}

Report analyse(const Replay& replay, const ReportOptions& options) {
  Report report;
  const Trace& trace = replay.trace();
  bool all_recorded = true;
  for (std::uint32_t launch = 0; launch < trace.launches.size() && !options.abandoned(); ++launch) {
    examine_launch(Scene(replay, launch), options, report);
    all_recorded = all_recorded && replay.order(launch).is_whole();
  }
  if (options.abandoned()) return report;
  examine_flow(replay, all_recorded, options, report);
  const bool is_cut_short = !trace.finished || std::ranges::any_of(trace.launches, &Launch::stopped);
  for (const FindingKind kind : all_finding_kinds()) {
    if (needs_host(kind)) continue;
    if (is_cut_short || (!all_recorded && !needs_no_records(kind))) report.not_fully_checked.insert(kind);
  }
  merge_launches(report.findings);
  std::ranges::stable_sort(report.findings, {}, [](const Finding& finding) {
    return std::pair{finding.kind, finding.step};
  });
  return report;
}

}  // namespace warpwalk
