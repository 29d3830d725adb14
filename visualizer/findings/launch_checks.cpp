#include "visualizer/findings/launch_checks.hpp"

#include <algorithm>

#include "visualizer/findings/faults.hpp"
#include "visualizer/findings/launch_findings.hpp"
#include "visualizer/replay/choices.hpp"

namespace warpwalk::findings {

void LaunchChecks::add_jobs(replay::Jobs& jobs) {
  jobs.emplace_back([this] {
    has_all_races_ = find_races(traced_, budget_, races_, [&](const Race& race) {
      if (seeds_.raced_words.bytes() < budget_) seeds_.add_race(traced_, race);
      return true;
    });
  });
  jobs.emplace_back([this] {
    // Where threads race, the replay's order may have a read before the write that it followed in the run.
    if (!traced_.rules_out(SuspectKind::unwritten_read) || !traced_.rules_out(SuspectKind::race))
      has_all_reads_ = find_unwritten_reads(traced_, budget_, seeds_.reads);
    if (!traced_.rules_out(SuspectKind::absent_lane)) seeds_.add_absent_lanes(traced_);
  });
  jobs.emplace_back([this] { count_costs(traced_, costs_, notes_); });
  jobs.emplace_back([this] {
    if (!traced_.rules_out(SuspectKind::uneven_barrier) || !traced_.rules_out(SuspectKind::absent_lane))
      find_sync_errors(traced_, sync_errors_);
    if (!traced_.rules_out(SuspectKind::atomic_overflow)) find_atomic_overflows(traced_, atomic_overflows_);
  });
}

// A race's own garbage does not excuse it, as in `if (x > *best) *best = x`.
bool LaunchChecks::follows_from_garbage(const Race& race) const {
  return std::ranges::any_of(std::array{race.earlier, race.later}, [&](ThreadEvent event) {
    const taint::Id cause = effects_.steering(traced_.order.site_index(event.tick), event.lane / warp_size,
                                              LaneMask{1} << (event.lane % warp_size));
    if (cause == taint::clean || region_of(tracker_.graph.origin(cause).address) == region_of(race.word))
      return false;
    if (race.same_value || !seeds_.raced_regions.contains(region_of(race.word)))
      return tracker_.graph.is_reported(cause);
    tracker_.graph.use(cause,
                       {taint::UseKind::error, FindingKind::race, traced_.order.site(event.tick).place});
    return true;
  });
}

// Whether garbage took one of its threads into, or around, the barrier or warp operation.
bool LaunchChecks::follows_from_garbage(const Finding& sync_error) const {
  const std::span<const Site> sites = traced_.kernel.sites;
  const auto is_sync_point = [&](const Site& site) {
    return site.place == sync_error.places[0] && replay::is_sync_point(site);
  };
  for (const replay::ThreadId thread : sync_error.threads) {
    const std::uint32_t warp = traced_.order.warps_of(thread.block)->first + (thread.thread / warp_size);
    for (std::uint32_t branch = 0; branch < sites.size(); ++branch) {
      const taint::Id cause = effects_.steering(branch, warp, LaneMask{1} << (thread.thread % warp_size));
      if (cause == taint::clean || sites[branch].kind != SiteKind::branch ||
          !std::any_of(sites.begin() + branch,
                       sites.begin() + std::max(branch, replay::analyse_choice(traced_.kernel, branch).join),
                       is_sync_point))
        continue;
      if (sync_error.severity() != Severity::error) return tracker_.graph.is_reported(cause);
      tracker_.graph.use(cause, {taint::UseKind::error, sync_error.kind, sync_error.places[0]});
      return true;
    }
  }
  return false;
}

void LaunchChecks::follow_garbage() {
  Findings causes;
  std::vector<Fault> overflows = traced_.launch.faults;
  std::erase_if(overflows, [](const Fault& fault) { return fault.kind != FaultKind::overflow; });
  explain_faults(traced_, overflows, causes);
  for (const Finding& finding : causes) seeds_.overflows.insert(finding.places[0]);
  for (const Finding& finding : atomic_overflows_) seeds_.atomic_overflows.insert(finding.places[0]);
  for (const Finding& finding : races_) {
    // One that lies past the records leaves no garbage in them.
    if (finding.kind == FindingKind::race && seeds_.raced_words.bytes() != 0)
      seeds_.raced_regions.insert(region_of(finding.cells[0].address));
  }
  first_source_ = tracker_.graph.sources().size();
  effects_ = tracker_.follow(traced_, seeds_, budget_);
  end_source_ = tracker_.graph.sources().size();

  std::erase_if(sync_errors_, [&](const Finding& finding) { return follows_from_garbage(finding); });
  std::erase_if(atomic_overflows_, [&](const Finding& finding) {
    const auto seen = effects_.atomic_overflows.find(finding.places[0]);
    return seen != effects_.atomic_overflows.end() && !seen->second;
  });
  if (!races_.empty() && !effects_.steered.empty()) {
    races_.clear();
    find_races(traced_, budget_, races_, [&](const Race& race) { return !follows_from_garbage(race); });
  }
  seeds_ = {};
}

// The finding for the source stands for the error that it led to, so it must be an error too.
void LaunchChecks::add_consequence(const taint::Source& source, Findings& findings) const {
  if (source.is_undefined() || source.use.kind != taint::UseKind::error) return;
  FindingKind kind =
      source.kind == taint::SourceKind::race ? FindingKind::race : FindingKind::integer_overflow;
  if (source.kind == taint::SourceKind::fault)
    kind = finding_kind_of(traced_.launch.faults[source.detail].kind);
  const auto cause = std::ranges::find_if(findings, [&](const Finding& finding) {
    return finding.kind == kind &&
           std::ranges::count(finding.places, traced_.kernel.sites[source.site].place) != 0;
  });
  if (cause == findings.end() || std::exchange(cause->causes_error, true)) return;
  cause->what = cause->what.then(taint::consequence_of(traced_, source.use));
}

void LaunchChecks::add_to(Report& report) {
  const auto sources =
      std::span(tracker_.graph.sources()).subspan(first_source_, end_source_ - first_source_);
  Findings findings;
  filter_unset_faults(traced_, sources, effects_.complete, effects_.faults);
  explain_faults(traced_, effects_.faults, findings);
  for (Findings* found : {&sync_errors_, &atomic_overflows_, &races_})
    std::ranges::move(*found, std::back_inserter(findings));
  report_undefined_values(traced_, sources, findings);
  for (const taint::Source& source : sources) add_consequence(source, findings);
  if (!notes_.empty() && !effects_.steered.empty()) {
    notes_.clear();
    costs_.clear();
    count_costs(traced_, costs_, notes_, [&](std::uint32_t site, std::uint32_t warp, LaneMask lanes) {
      return tracker_.graph.is_reported(effects_.steering(site, warp, lanes));
    });
  }
  for (Findings* found : {&findings, &notes_}) std::ranges::move(*found, std::back_inserter(report.findings));
  for (const auto& [place, cost] : costs_) report.costs[place] += cost;

  using enum FindingKind;
  if (!has_all_races_) report.not_fully_checked.insert({race, same_value_race, missing_fence});
  if ((!has_all_reads_ && !traced_.rules_out(SuspectKind::unwritten_read)) || !effects_.complete)
    report.not_fully_checked.insert(uninitialized_read);
  if (!effects_.complete) report.not_fully_checked.insert(warp_mask);
}

}  // namespace warpwalk::findings
