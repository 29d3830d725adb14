#include "visualizer/findings/optimised_costs.hpp"

#include <algorithm>

#include "kernels/trace/optimised_counts.hpp"
#include "messages/findings.hpp"
#include "messages/optimised.hpp"
#include "visualizer/findings/fault_messages.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {
namespace {

// Whether the total is among those that the note is about.
bool is_noted(const Trace& trace, const Launch& launch, const SiteTotal& total, const Finding& note) {
  const Site& site = trace.kernels[launch.kernel].sites[total.site];
  if (site.place != note.places[0]) return false;
  if (note.kind == FindingKind::divergence) return site.kind == SiteKind::branch;
  const Array* array = find_array(trace, launch, address_in(total.region));
  return array != nullptr && array->name == note.array &&
         (array->space == Space::shared) == (note.kind == FindingKind::bank_conflict);
}

SiteTotal optimised_total_of(const Trace& trace, const Launch& launch, const OptimisedCounts& counts,
                             const Finding& note) {
  SiteTotal sum;
  for (const OptimisedAccess& access : counts) {
    if (access.kind != SiteKind::exit && is_noted(trace, launch, access.total, note)) sum += access.total;
  }
  return sum;
}

// In a whole program, a launch that was not counted goes by the others of its kernel.
bool is_optimised_away(const Trace& trace, const Finding& note) {
  const Launch& own = trace.launches[note.launch];
  bool is_counted = false;
  for (const Launch& launch : trace.launches) {
    if (!launch.optimised || (own.optimised ? &launch != &own : !trace.host || launch.kernel != own.kernel))
      continue;
    if (optimised_total_of(trace, launch, *launch.optimised, note).excessive > 0) return false;
    is_counted = true;
  }
  return is_counted;
}

void add_optimised_total(const Trace& trace, Finding& note) {
  const Launch& launch = trace.launches[note.launch];
  if (!launch.optimised || !launch.screening || !launch.screening->left_out_totals.empty()) return;
  std::uint64_t written = 0;
  for (const SiteTotal& total : launch.screening->totals)
    written += is_noted(trace, launch, total, note) ? total.cost.actual : 0;
  const Cost cost = optimised_total_of(trace, launch, *launch.optimised, note).cost;
  const bool is_rough = is_sampled(*launch.optimised);
  if (std::max(written, cost.actual) - std::min(written, cost.actual) > (is_rough ? written / 8 : 0))
    note.what = note.what.then(msg::optimised_total(is_rough, cost.actual, cost.ideal));
}

// Where the thread first comes to the site.
std::uint32_t first_step_at(const TracedLaunch& traced, const Fault& fault) {
  if (const std::optional<replay::WarpRange> warps = traced.order.warps_of(fault.block)) {
    for (const std::uint32_t index : traced.order.history(warps->first + (fault.thread / warp_size))) {
      const replay::RecordSlice& slice = traced.order.slice(index);
      if (has_lane(slice.lanes, fault.thread % warp_size) &&
          traced.order.site_index(slice.tick) == fault.site)
        return traced.replay.step_of(traced.number, slice.tick);
    }
  }
  return traced.replay.end_step(traced.number);
}

void add_misaligned(const TracedLaunch& traced, const OptimisedAccess& access, Fault fault,
                    Findings& findings) {
  fault.site = access.total.site;
  const Array* array = traced.array_at(fault.detail);
  Finding finding{.kind = FindingKind::misaligned,
                  .places = {traced.kernel.sites[fault.site].place},
                  .array = array != nullptr ? array->name : "",
                  .count = fault.count,
                  .launch = traced.number,
                  .step = first_step_at(traced, fault),
                  .threads = {{fault.block, fault.thread}}};
  finding.add_place(access.place);  // The optimiser may have moved it to where its value is used.
  for (Finding& other : findings) {
    if (other.kind != finding.kind || other.places != finding.places || other.array != finding.array)
      continue;
    other.count += finding.count;
    return;
  }
  const std::string who = replay::thread_text(traced.launch.config, finding.threads[0]);
  finding.describe(misaligned_access(who, {.kind = access.kind}, access.width, array, fault.detail)
                       .then(msg::only_optimised_misaligned()),
                   msg::misaligned_fix());
  const auto offset = static_cast<std::uint64_t>(offset_of(fault.detail));
  if (array != nullptr && offset < array->size && access.width <= array->size - offset)
    finding.mark({fault.detail, access.width, finding.threads[0]});
  findings.push_back(std::move(finding));
}

}  // namespace

void follow_optimised_build(const replay::Replay& replay, Findings& findings) {
  if (has_error(findings)) return;
  const Trace& trace = replay.trace();
  const auto is_on_accesses = [](const Finding& finding) {
    return finding.kind == FindingKind::bank_conflict || finding.kind == FindingKind::uncoalesced;
  };
  std::erase_if(findings, [&](const Finding& finding) {
    return (is_on_accesses(finding) || finding.kind == FindingKind::divergence) &&
           is_optimised_away(trace, finding);
  });
  for (Finding& finding : findings) {
    if (is_on_accesses(finding)) add_optimised_total(trace, finding);
  }
  for (std::uint32_t number = 0; number < trace.launches.size(); ++number) {
    const std::optional<OptimisedCounts>& counts = trace.launches[number].optimised;
    if (!counts) continue;
    for (const OptimisedAccess& access : *counts) {
      if (access.misaligned)
        add_misaligned(TracedLaunch(replay, number), access, *access.misaligned, findings);
    }
  }
}

LineCost ShownCosts::total() const {
  LineCost sum;
  for (const auto& [place, cost] : lines) sum += cost;
  return sum;
}

std::string ShownCosts::basis() const {
  return (is_optimised ? msg::costs_optimised(is_sampled) : msg::costs_as_written()).text();
}

ShownCosts shown_costs(const Trace& trace, const Report& report) {
  if (trace.launches.empty() || has_error(report.findings)) return {report.costs};
  ShownCosts shown{.is_optimised = true};
  for (const Launch& launch : trace.launches) {
    if (!launch.optimised) return {report.costs};
    shown.is_sampled = shown.is_sampled || is_sampled(*launch.optimised);
    for (const OptimisedAccess& access : *launch.optimised) {
      if (access.kind != SiteKind::exit) add_to_line(access.kind, access.total, shown.lines[access.place]);
    }
  }
  return shown;
}

}  // namespace warpwalk::findings
