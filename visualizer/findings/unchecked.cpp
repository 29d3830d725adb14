#include "visualizer/findings/unchecked.hpp"

#include <algorithm>

#include "messages/findings.hpp"
#include "messages/stops.hpp"
#include "visualizer/findings/host_findings.hpp"
#include "visualizer/findings/loop_counter.hpp"
#include "visualizer/findings/screened_span.hpp"
#include "visualizer/findings/stand_ins.hpp"
#include "visualizer/replay/coverage.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {
namespace {

using enum FindingKind;

// Whether a launch reads an array of which the trace has only the start.
bool reads_unknown_memory(const replay::Replay& replay, std::uint32_t launch) {
  const Trace& trace = replay.trace();
  return std::ranges::any_of(replay.order(launch).regions().read, [&](unsigned region) {
    const std::uint32_t array = region - first_device_region;
    return array < trace.arrays.size() &&
           !contents_before(trace, array, launch).holds(0, trace.arrays[array].size);
  });
}

// Those that a suspect of that kind may turn out to be.
std::vector<FindingKind> kinds_behind(SuspectKind kind) {
  switch (kind) {
    case SuspectKind::unwritten_read: return {uninitialized_read};
    case SuspectKind::uneven_barrier: return {barrier_divergence, early_exit};
    case SuspectKind::absent_lane: return {warp_mask};
    case SuspectKind::atomic_overflow: return {integer_overflow};
    case SuspectKind::cost: return {bank_conflict, uncoalesced, divergence, atomic_contention};
    default: return {race, same_value_race, missing_fence};
  }
}

// Of the kinds that a screening looks for.
std::set<FindingKind> unscreened_kinds(const TracedLaunch& traced, const Findings& findings) {
  std::set<FindingKind> kinds;
  for (int number = 0; number <= static_cast<int>(SuspectKind::cost); ++number) {
    const auto kind = static_cast<SuspectKind>(number);
    const std::vector<FindingKind> behind = kinds_behind(kind);
    const auto shows_it = [&](const Finding& finding) {
      return finding.launch == traced.number && std::ranges::count(behind, finding.kind) != 0;
    };
    // What its block did in the screening's run may have fallen to one that is not kept.
    const bool may_have_moved =
        traced.was_screened_apart && !traced.order.is_whole() && std::ranges::none_of(findings, shows_it);
    // A race or an overflow is reported even with no records.
    const auto is_unjudged = [&](const Suspect& suspect) {
      return suspect.kind == kind && !is_race(kind) && kind < SuspectKind::atomic_overflow &&
             (may_have_moved || !traced.holds(suspect));
    };
    if (!traced.launch.screening || !traced.launch.screening->has_all(kind) ||
        std::ranges::any_of(traced.suspects(), is_unjudged))
      kinds.insert(behind.begin(), behind.end());
  }
  return kinds;
}

// If so, each check of docs/data-flow.md says for itself where it falls short.
bool is_surveyed(const TracedLaunch& traced) {
  const std::optional<Screening>& screening = traced.launch.screening;
  const auto is_kept = [&](std::uint64_t index) { return traced.holds_block(index); };
  return screening && screening->survey &&
         std::ranges::all_of(screening->survey->not_finite_blocks, is_kept) &&
         (is_whole_or_screened(traced) || find_stand_ins(traced));
}

}  // namespace

void note_unchecked(const replay::Replay& replay, Report& report) {
  const Trace& trace = replay.trace();
  std::set<FindingKind>& unchecked = report.not_fully_checked;
  if (!trace.finished || std::ranges::any_of(trace.launches, &Launch::stopped) ||
      (trace.host && trace.host->ending.kind == EndingKind::interrupted)) {
    for (const FindingKind kind : all_finding_kinds()) {
      if (!needs_host(kind)) unchecked.insert(kind);
    }
  }
  const bool leaves_out = replay::has_left_out_launches(trace);
  bool is_partial = false;
  for (std::uint32_t number = 0; number < trace.launches.size(); ++number) {
    const TracedLaunch traced(replay, number);
    for (const Fault& fault : traced.launch.faults) {
      if (!has_error(report.findings) && is_only_long(traced, fault))
        report.too_long = msg::loop_too_long(replay::line_text(trace, traced.kernel.sites[fault.site].place),
                                             iterations_of(fault) != 0, iterations_of(fault));
    }
    if (reads_unknown_memory(replay, number) &&
        unscreened_kinds(traced, report.findings).contains(uninitialized_read))
      unchecked.insert(uninitialized_read);
    if (traced.order.is_whole() && !leaves_out) continue;
    is_partial = true;
    unchecked.merge(unscreened_kinds(traced, report.findings));
    if (!leaves_out && is_surveyed(traced)) continue;
    unchecked.insert(
        {lost_input, double_counted, wrong_identity, unread_input, unwritten_output, not_finite, rounding});
  }
  if (is_partial && trace.host && !unchecked.contains(race) && may_hide_stream_races(TracedProgram(replay)))
    unchecked.insert(race);
}

std::string unchecked_heading(const Report& report) {
  return msg::unchecked_heading(!report.too_long.empty()).text();
}

std::string unchecked_text(const Report& report, FrontEndKind front_end) {
  if (report.not_fully_checked.empty()) return "";
  if (!report.too_long.empty()) return report.too_long.text({front_end});
  if (report.not_fully_checked.contains(out_of_bounds)) return msg::run_cut_short().text();
  constexpr std::size_t most_named = 9;
  std::vector<Message> kinds;
  kinds.reserve(report.not_fully_checked.size());
  for (const FindingKind kind : report.not_fully_checked) kinds.emplace_back(to_string(kind));
  if (kinds.size() > most_named && report.not_fully_checked.contains(race)) kinds.clear();
  return msg::run_too_large(kinds).text();
}

}  // namespace warpwalk::findings
