// A floating-point sum that is so large beside its terms that adding one leaves it as it was. A series that
// has converged does so too, but what it loses comes to next to nothing.
#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <unordered_map>

#include "kernels/screening/value_signs.hpp"
#include "messages/reductions.hpp"
#include "visualizer/findings/output_analysis.hpp"
#include "visualizer/findings/value_findings.hpp"
#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::findings {
namespace {

using screening::least_stalled_additions;

// Additions to one sum that changed nothing.
struct Stall {
  Scalar scalar = Scalar::f32;
  double sum = 0;
  double lost = 0;
  double first_term = 0;
  std::uint64_t count = 0;
  std::uint32_t site = 0;  // These describe the first.
  ThreadEvent event;
  Address address = 0;
  std::uint32_t variable = no_index;

  void add(double term) {
    if (count++ == 0) first_term = term;
    lost += term;
  }

  [[nodiscard]] bool matters() const { return screening::is_loss_that_matters(scalar, sum, lost); }
};

bool adds_floats(const Site& site) {
  return (site.operation == Operation::add || site.operation == Operation::multiply_add) &&
         is_floating(site.scalar);
}

Finding stall_finding(const TracedLaunch& traced, const Stall& stall) {
  Finding finding = traced.finding_at(FindingKind::rounding, stall.event);
  finding.places = {traced.kernel.sites[stall.site].place};
  finding.count = stall.count;
  Message name;
  if (stall.address != 0) {
    finding.array = traced.array_at(stall.address)->name;
    finding.mark({stall.address, size_of(stall.scalar), finding.threads[0]});
    name = traced.element_name(stall.address, size_of(stall.scalar));
  } else if (stall.variable != no_index) {
    finding.array = traced.kernel.variables.at(stall.variable).name;
    name = replay::as_code(finding.array);
  }
  const auto text = [&](double value) {
    const Scalar wide = stall.scalar == Scalar::f64 ? Scalar::f64 : Scalar::f32;
    return format_value(wide, from_double(wide, value));
  };
  finding.describe(
      msg::sum_stalls(name, text(stall.sum), traced.who(stall.event.lane), text(stall.first_term),
                      layout_of(stall.scalar).name, stall.count, text(stall.lost)),
      msg::sum_stalls_fix(size_of(stall.scalar) < sizeof(float) ? "float" : "double",
                          stall.scalar != Scalar::f64));
  return finding;
}

std::span<const StalledSum> surveyed_stalls(const TracedLaunch& traced) {
  const std::optional<Screening>& screened = traced.launch.screening;
  return screened && screened->survey ? screened->survey->stalls : std::span<const StalledSum>();
}

// An atomic's record has its term.
std::optional<Stall> stalled_atomic(const TracedLaunch& traced) {
  std::map<std::pair<Address, std::uint32_t>, Stall> stalls;
  for (std::uint32_t tick = 0; tick < traced.order.tick_count(); ++tick) {
    const Site& site = traced.order.site(tick);
    if (site.kind != SiteKind::atomic || !adds_floats(site)) continue;
    replay::for_each_access(traced.order, tick, {}, [&](const replay::LaneAccess& access) {
      if (access.skipped || access.bits != access.old_bits) return;
      const double term = to_double(site.scalar, access.operand);
      if (term == 0) return;
      const ThreadEvent event{tick, (access.warp * warp_size) + access.lane};
      const Stall first{.scalar = site.scalar,
                        .sum = to_double(site.scalar, access.bits),
                        .site = traced.order.site_index(tick),
                        .event = event,
                        .address = access.address};
      Stall& stall =
          stalls
              .try_emplace({access.address, traced.owner(*traced.array_at(access.address), event.lane)},
                           first)
              .first->second;
      // Small terms that are lost while large ones still count are ordinary rounding.
      if (stall.sum != first.sum) stall = first;
      stall.add(term);
    });
  }
  // The blocks that are not kept lose their terms too.
  for (const StalledSum& all :
       traced.order.is_whole() ? std::span<const StalledSum>() : surveyed_stalls(traced)) {
    for (auto& [cell, stall] : stalls) {
      if (region_of(cell.first) >= first_launch_region || cell.first != all.address ||
          stall.sum != to_double(stall.scalar, all.sum))
        continue;
      stall.count = all.count;
      stall.lost = all.lost;
    }
  }
  const auto found = std::ranges::find_if(stalls, [](const auto& entry) { return entry.second.matters(); });
  return found == stalls.end() ? std::nullopt : std::optional(found->second);
}

// How many additions it takes to lose enough, if each loses all that it can.
double fewest_stalled_additions(Scalar scalar) {
  return std::ldexp(screening::least_share_lost(scalar), significand_bits(scalar));
}

// The assignments and stores that are run often, on a line that adds floats; and how often.
std::map<std::uint32_t, std::uint32_t> accumulating_sites(const TracedLaunch& traced) {
  std::vector<std::uint32_t> ticks(traced.kernel.sites.size());
  for (std::uint32_t tick = 0; tick < traced.order.tick_count(); ++tick)
    ++ticks[traced.order.site_index(tick)];
  std::set<Place> adding;
  for (const Site& site : traced.kernel.sites) {
    if (adds_floats(site)) adding.insert(site.place);
  }
  std::map<std::uint32_t, std::uint32_t> sites;
  for (std::uint32_t index = 0; index < ticks.size(); ++index) {
    const Site& site = traced.kernel.sites[index];
    if (ticks[index] >= least_stalled_additions && adding.contains(site.place) &&
        (site.kind == SiteKind::store || (site.kind == SiteKind::set && is_floating(site.scalar))))
      sites.emplace(index, ticks[index]);
  }
  return sites;
}

// The largest value, as bits with no sign, that a lane left unchanged in the warp's last visits to the site.
Bits largest_unchanged(const TracedLaunch& traced, std::uint32_t warp, std::uint32_t index) {
  const Site& site = traced.kernel.sites[index];
  const std::size_t value = site.kind == SiteKind::set ? column::value : column::first_part;
  Record last;
  Record record;
  std::uint32_t visits = 0;
  for (const std::uint32_t at : std::views::reverse(traced.order.history(warp))) {
    const replay::RecordSlice& slice = traced.order.slice(at);
    if (traced.order.site_index(slice.tick) != index) continue;
    traced.order.read(slice, record);
    if (visits == 0) last = record;
    for_each_lane(last.lanes, [&](std::uint32_t lane) {
      if (!has_lane(record.lanes, lane) || record.columns[0][lane] != last.columns[0][lane] ||
          record.columns.at(value)[lane] != last.columns.at(value)[lane])
        last.lanes &= ~(LaneMask{1} << lane);
    });
    if (last.lanes == 0 || ++visits == least_stalled_additions) break;
  }
  Bits largest = 0;
  for_each_lane(visits == least_stalled_additions ? last.lanes : 0, [&](std::uint32_t lane) {
    largest = std::max(largest, truncate(last.columns.at(value)[lane] << 1, size_of(site.scalar)));
  });
  return largest;
}

// What an addition adds to its operand `sum`.
std::optional<double> term_of(const Flow& flow, NodeId addition, std::size_t sum) {
  const std::span<const replay::Edge> operands = flow.edges_into(addition);
  double term = 1;
  for (std::size_t k = 0; k < operands.size(); ++k) {
    const std::optional<double> factor = number_in(flow, operands[k].from);
    if (!factor) return std::nullopt;
    if (k != sum) term *= *factor;
  }
  return operands.size() == 2 || sum == 2 ? std::optional(term) : std::nullopt;
}

// For each node, the addition whose result it holds, if any. For older cards, the library rounds to a narrow
// type with integer arithmetic.
std::vector<NodeId> additions_behind(const Flow& flow, const Kernel& kernel) {
  std::vector<NodeId> additions(flow.nodes.size(), no_index);
  for (NodeId id = 0; id < flow.nodes.size(); ++id) {
    const Node& node = flow.nodes[id];
    const Site& site = kernel.sites[node.site];
    if (node.kind == NodeKind::compute && adds_floats(site)) additions[id] = id;
    if (node.operation != Operation::copy && (!site.in_library || is_floating(site.scalar))) continue;
    for (const replay::Edge& edge : flow.edges_into(id)) {
      if (edge.kind == replay::EdgeKind::value && additions[id] == no_index)
        additions[id] = additions[edge.from];
    }
  }
  return additions;
}

std::optional<Stall> stall_in(const Flow& flow, const Kernel& kernel) {
  const std::vector<NodeId> additions = additions_behind(flow, kernel);
  // A compensated sum takes the old value from the new one, to carry what was lost.
  std::vector<bool> is_subtracted(flow.nodes.size());
  for (const replay::Edge& edge : flow.edges) {
    if (edge.operation == Operation::subtract && additions[edge.from] != no_index)
      is_subtracted[additions[edge.from]] = true;
  }
  std::unordered_map<NodeId, Stall> stalls;  // By their last additions.
  for (NodeId id = 0; id < flow.nodes.size(); ++id) {
    const Node& node = flow.nodes[id];
    const NodeId addition = additions[id];
    if (addition == no_index || !node.known || !is_floating(node.scalar) || node.kind == NodeKind::load)
      continue;
    const Node& adding = flow.nodes[addition];
    if (const auto counted = stalls.find(addition); counted != stalls.end()) {
      if (counted->second.count == 1 && node.kind == NodeKind::store) counted->second.address = node.address;
      continue;
    }
    const double sum = to_double(node.scalar, node.bits);
    for (std::size_t k = 0; k < adding.edge_count; ++k) {
      const NodeId operand = flow.edges_into(addition)[k].from;
      const NodeId before = additions[operand];
      const std::optional<double> term = term_of(flow, addition, k);
      if (number_in(flow, operand) != sum || !term || (before != no_index && is_subtracted[before])) continue;
      Stall stall{.scalar = node.scalar,
                  .sum = sum,
                  .site = adding.site,
                  .event = {node.tick, node.lane},
                  .address = node.address,
                  .variable = node.variable};
      if (const auto earlier = stalls.extract(before); earlier && earlier.mapped().count > 0)
        stall = earlier.mapped();
      if (*term != 0) stall.add(*term);
      stalls.emplace(addition, stall);
      break;
    }
  }
  std::optional<Stall> first;
  NodeId first_last = 0;  // Breaks ties, which the map's order would leave to the standard library.
  for (const auto& [last, stall] : stalls) {
    if (!stall.matters() || (first && std::tie(first->event, first_last) < std::tie(stall.event, last)))
      continue;
    first = stall;
    first_last = last;
  }
  return first;
}

// The blocks in which each site's value stands still at its largest.
std::set<std::uint64_t> suspect_blocks(const TracedLaunch& traced) {
  std::set<std::uint64_t> blocks;
  for (const auto& [site, visits] : accumulating_sites(traced)) {
    Bits largest = 0;
    std::uint32_t suspect = 0;
    for (std::uint32_t warp = 0; warp < traced.order.warp_count(); ++warp) {
      const Bits unchanged = largest_unchanged(traced, warp, site);
      if (unchanged > largest) suspect = warp;
      largest = std::max(largest, unchanged);
    }
    if (largest != 0) blocks.insert(traced.order.block_of(suspect).index);
  }
  return blocks;
}

// The screening sees no variables, so a thread's own sum is known only in the blocks that are kept.
bool may_stall_unseen(const TracedLaunch& traced) {
  return !traced.order.is_whole() && (!surveyed_stalls(traced).empty() ||
                                      std::ranges::any_of(accumulating_sites(traced), [&](const auto& entry) {
                                        const Scalar scalar = traced.kernel.sites[entry.first].scalar;
                                        return is_floating(scalar) &&
                                               entry.second >= fewest_stalled_additions(scalar);
                                      }));
}

}  // namespace

void find_stalled_sums(const replay::Replay& replay, std::uint64_t budget, Report& report) {
  std::vector<bool> is_wrong = launches_with_wrong_values(replay, report.findings);
  std::vector<const Launch*> followed;
  for (std::uint32_t launch = 0; launch < is_wrong.size(); ++launch) {
    if (is_wrong[launch]) continue;
    const TracedLaunch traced(replay, launch);
    std::optional<Stall> stall = stalled_atomic(traced);
    // A sum of zeros stands still too, in every launch of a long loop.
    const bool is_repeat = std::ranges::any_of(followed, [&](const Launch* earlier) {
      return earlier->kernel == traced.launch.kernel && earlier->config == traced.launch.config;
    });
    for (const std::uint64_t block : is_repeat ? std::set<std::uint64_t>{} : suspect_blocks(traced)) {
      if (stall) break;
      followed.push_back(&traced.launch);
      const Flow flow = replay::build_flow(replay, {launch, block, budget});
      if (!flow.complete) report.not_fully_checked.insert(FindingKind::rounding);
      stall = stall_in(flow, traced.kernel);
    }
    if (!stall && may_stall_unseen(traced)) report.not_fully_checked.insert(FindingKind::rounding);
    if (!stall) continue;
    report.findings.push_back(stall_finding(traced, *stall));
    is_wrong = launches_with_wrong_values(replay, report.findings);
  }
}

}  // namespace warpwalk::findings
