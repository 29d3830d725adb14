#include "visualizer/findings/flow_checks.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "kernels/screening/picks.hpp"
#include "visualizer/findings/flow_findings.hpp"
#include "visualizer/findings/screened_span.hpp"
#include "visualizer/findings/value_findings.hpp"
#include "visualizer/replay/paths.hpp"

namespace warpwalk::findings {
namespace {

using enum FindingKind;

// The flow's size for each lane of a record, at the least.
constexpr std::uint64_t flow_bytes_per_event = 24;
// Each costs several passes over the flow.
constexpr std::size_t most_outputs_examined = 16;
constexpr std::size_t most_totals_examined = 64;

// After a failed call, or once threads have been cut off, the data flow proves nothing.
bool ends_threads_early(const Launch& launch) {
  return launch.stopped || std::ranges::count(launch.faults, FaultKind::failed_assert, &Fault::kind) != 0;
}

// Whether another finding's garbage may have changed which of the inputs reach the output.
bool is_misdirected(const OutputAnalysis& analysis, const Output& output, std::set<unsigned> regions,
                    const taint::Tracker& tracker) {
  regions.insert(output.region);
  for (const Output& other : analysis.outputs()) {
    if (other.is_partial) regions.insert(other.region);
  }
  const auto may_miss = [&](unsigned region) {
    return tracker.may_miss(tracker.missed_reads, region) || tracker.may_miss(tracker.missed_writes, region);
  };
  return may_miss(taint::Tracker::scratch_region) || std::ranges::any_of(regions, [&](unsigned region) {
           return tracker.misfed.contains(region) || may_miss(region);
         });
}

// Whether no thread loads from one array twice, or more than one element at once.
bool loads_once(const TracedLaunch& traced) {
  std::map<unsigned, LaneMask> loaded;
  for (std::uint32_t warp = 0; warp < traced.order.warp_count(); ++warp) {
    for (auto& [region, lanes] : loaded) lanes = 0;
    for (const std::uint32_t index : traced.order.history(warp)) {
      const replay::RecordSlice& slice = traced.order.slice(index);
      const Site& site = traced.order.site(slice.tick);
      if (site.kind != SiteKind::load) continue;
      for (const unsigned region : traced.order.regions_at(slice.tick)) {
        if (region >= first_launch_region) continue;
        if ((loaded[region] & slice.lanes) != 0 || site.parts > 1) return false;
        loaded[region] |= slice.lanes;
      }
    }
  }
  return true;
}

// Threads that keep to themselves and take one element each reduce nothing, so their flow need not be built.
bool is_a_map(const replay::Replay& replay, const LaunchSequence& sequence) {
  const auto exchanges = [](const Site& site) { return is_ordered(site) || replay::is_sync_point(site); };
  return sequence.end == sequence.first + 1 &&
         std::ranges::none_of(replay.kernel(sequence.first).sites, exchanges) &&
         loads_once(TracedLaunch(replay, sequence.first));
}

// `judged` are the inputs whose losses have been looked for.
void examine_totals(const OutputAnalysis& analysis, const std::set<unsigned>& judged, Report& report) {
  const Totals totals(analysis);
  std::size_t count = 0;
  for (const Reduction& reduction : totals.reductions()) {
    if (launches_with_wrong_values(analysis.replay,
                                   report.findings)[analysis.flow.nodes[reduction.use].launch])
      continue;
    if (++count > most_totals_examined) return report.not_fully_checked.insert({lost_input, wrong_identity});
    const std::size_t before = report.findings.size();
    if (analysis.inputs().contains(reduction.input) && !judged.contains(reduction.input))
      find_lost_input(totals, reduction, report.findings);
    if (reduction.combining != Combining::extreme || report.findings.size() != before) continue;
    find_wrong_identity(totals, reduction, report.findings);
    if (analysis.is_sampled() && report.findings.size() == before &&
        may_hide_wrong_identity(totals, reduction))
      report.not_fully_checked.insert(wrong_identity);
  }
}

void examine_reductions(const OutputAnalysis& analysis, const taint::Tracker& tracker, Report& report) {
  std::set<unsigned> examined;
  std::size_t count = 0;
  for (const Output& output : analysis.outputs()) {
    if (output.is_partial) continue;
    if (++count > most_outputs_examined) {
      report.not_fully_checked.insert({lost_input, double_counted});
      break;
    }
    const std::set<unsigned> inputs = analysis.reduced_inputs(output);
    if (is_misdirected(analysis, output, inputs, tracker)) continue;
    // The two arrays of a dot product are lost together, and that is one cause.
    for (const std::size_t before = report.findings.size(); const unsigned input : inputs) {
      if (examined.insert(input).second && report.findings.size() == before)
        find_lost_input(analysis, output, input, report.findings);
      if (report.findings.size() == before)
        find_unread_partial_results(analysis, output, input, report.findings);
    }
    if (!inputs.empty()) find_double_counting(analysis, output, inputs, report.findings);
  }
  examine_totals(analysis, examined, report);
}

// Finding out by building it all takes seconds, so the first block is tried with its share of the budget.
bool may_fit(const replay::Replay& replay, std::uint32_t launch, std::uint64_t events, std::uint64_t budget) {
  constexpr std::uint64_t many_blocks = 64;
  const std::vector<RecordedBlock>& blocks = replay.launch(launch).blocks;
  if (blocks.size() < many_blocks || events * flow_bytes_per_event <= budget / many_blocks) return true;
  const replay::ExecutionOrder& order = replay.order(launch);
  const std::uint64_t share = budget / events * count_events(order, *order.warps_of(blocks[0].index));
  return build_flow(replay, {.launch = launch, .budget = share, .samples = {{launch, {blocks[0].index}}}})
      .complete;
}

bool reduces_anything(const OutputAnalysis& analysis) {
  return analysis.outputs().size() > most_outputs_examined ||
         std::ranges::any_of(analysis.outputs(),
                             [&](const Output& output) {
                               return !output.is_partial && !analysis.reduced_inputs(output).empty();
                             }) ||
         !Totals(analysis).reductions().empty();
}

// Whether each load and atomic that any block of the launch runs is among the sites, picks apart.
bool are_all_reads(const TracedLaunch& traced, const std::set<std::uint32_t>& sites) {
  if (!traced.launch.screening) return false;
  const std::vector<bool> picking = screening::picking_sites(traced.kernel);
  return std::ranges::all_of(traced.launch.screening->totals, [&](const SiteTotal& total) {
    const SiteKind kind = traced.kernel.sites[total.site].kind;
    return (kind != SiteKind::load && kind != SiteKind::atomic) || picking[total.site] ||
           sites.contains(total.site);
  });
}

bool keeps_every_read(const TracedLaunch& traced) {
  if (traced.order.is_whole()) return true;
  std::set<std::uint32_t> sites;
  for (std::uint32_t tick = 0; tick < traced.order.tick_count(); ++tick)
    sites.insert(traced.order.site_index(tick));
  return is_whole_or_screened(traced) && are_all_reads(traced, sites);
}

// The checks of a sequence whose whole flow is not to be had.
class SampledChecks {
 public:
  SampledChecks(const replay::Replay& replay, const LaunchSequence& sequence, std::uint64_t budget,
                const taint::Tracker& tracker, Report& report)
      : replay_(replay), sequence_(sequence), budget_(budget), tracker_(tracker), report_(report) {}

  // False unless every block is judged, by its sort.
  bool examine_sorts(const std::vector<UnwrittenPart>& parts) {
    std::optional<FlowSample> sample = sample_sorts(replay_, sequence_, true);
    if (!sample || sample->blocks.empty() || has_longer_array(budget_ / (2 * sizeof(std::uint64_t))))
      return false;
    // Fewer blocks show that a product of matrices is no reduction.
    if (parts.empty() && least_bytes(*sample) > budget_ / quick_share) {
      FlowSample fewer = sample_sorts(replay_, sequence_, false).value_or(*sample);
      fewer.stand_ins.clear();
      const Flow flow = follow(fewer);
      if (!flow.complete) return false;
      if (!reduces_anything(OutputAnalysis(replay_, flow, sequence_, std::move(fewer)))) return true;
    }
    const Flow flow = follow(*sample);
    if (!flow.complete) return false;
    const OutputAnalysis analysis(replay_, flow, sequence_, std::move(*sample));
    if (!analysis.fates()->is_complete()) return false;
    examine_reductions(analysis, tracker_, report_);
    if (analysis.fates()->unused_write() &&
        std::ranges::count(report_.findings, lost_input, &Finding::kind) == 0 && reduces_anything(analysis))
      report_.not_fully_checked.insert(lost_input);
    for (const UnwrittenPart& part : parts) find_unwritten_output(analysis, part, true, report_.findings);
    return true;
  }

  // Where the data steers the work. False unless the blocks that are followed do all that the others do, and
  // reduce nothing.
  bool examine_some_blocks() {
    const auto launches = std::views::iota(sequence_.first, sequence_.end);
    const auto can_be_sampled = [&](std::uint32_t launch) {
      return is_whole_or_screened(TracedLaunch(replay_, launch));
    };
    // Choosing the sample takes a word for each element of an array.
    if (!std::ranges::all_of(launches, can_be_sampled) || has_longer_array(budget_ / word_size)) return false;
    FlowSample sample = sample_blocks(replay_, sequence_);
    if (sample.blocks.empty() || least_bytes(sample) > budget_ / quick_share) return false;
    const Flow flow = follow(sample);
    if (!flow.complete) return false;
    const OutputAnalysis analysis(replay_, flow, sequence_, std::move(sample));
    examine_reductions(analysis, tracker_, report_);
    std::map<std::uint32_t, std::set<std::uint32_t>> sites;
    for (const Node& node : flow.nodes) sites[node.launch].insert(node.site);
    return !reduces_anything(analysis) && std::ranges::all_of(launches, [&](std::uint32_t launch) {
      return are_all_reads(TracedLaunch(replay_, launch), sites[launch]);
    });
  }

 private:
  // A flow within this part of the budget is quickly built.
  static constexpr std::uint64_t quick_share = 8;

  [[nodiscard]] bool has_longer_array(std::uint64_t length) const {
    return std::ranges::any_of(replay_.trace().arrays,
                               [&](const Array& array) { return array.length() > length; });
  }

  [[nodiscard]] std::uint64_t least_bytes(const FlowSample& sample) const {
    std::uint64_t events = 0;
    for (std::uint32_t launch = sequence_.first; launch < sequence_.end; ++launch) {
      const replay::ExecutionOrder& order = replay_.order(launch);
      if (!sample.blocks.contains(launch)) {
        events += count_events(order, {});
        continue;
      }
      for (const std::uint64_t block : sample.blocks.at(launch))
        events += count_events(order, *order.warps_of(block));
    }
    return events * flow_bytes_per_event;
  }

  [[nodiscard]] Flow follow(const FlowSample& sample) const {
    if (least_bytes(sample) > budget_) return {.complete = false};
    return build_flow(replay_, {.launch = sequence_.first,
                                .budget = budget_,
                                .launch_count = sequence_.end - sequence_.first,
                                .samples = sample.blocks});
  }

  const replay::Replay& replay_;
  const LaunchSequence& sequence_;
  std::uint64_t budget_;
  const taint::Tracker& tracker_;
  Report& report_;
};

// `flow` is the sequence's, or null if that is too large.
void examine_episode(const replay::Replay& replay, const LaunchSequence& sequence, const Flow* flow,
                     const std::vector<UnwrittenPart>& parts, std::uint64_t budget,
                     const taint::Tracker& tracker, Report& report) {
  const bool is_spoiled =
      std::ranges::any_of(std::span(replay.trace().launches).first(sequence.end), ends_threads_early) ||
      std::ranges::any_of(report.findings, [&](const Finding& finding) {
        return finding.kind == api_error && finding.launch < sequence.end;
      });
  if (is_spoiled || !replay.trace().finished) return;
  const bool is_whole = flow != nullptr && is_all_recorded(replay, sequence);
  if (!is_whole) {
    SampledChecks sampled(replay, sequence, budget, tracker, report);
    if (sampled.examine_sorts(parts)) return;
    if (!sampled.examine_some_blocks())
      report.not_fully_checked.insert({lost_input, double_counted, wrong_identity});
    if (parts.empty()) return;
    report.not_fully_checked.insert(unwritten_output);
  }
  const replay::FlowScope first_block{sequence.first, 0, budget, sequence.end - sequence.first};
  const Flow sample = flow != nullptr ? Flow{} : build_flow(replay, first_block);
  const OutputAnalysis analysis(replay, flow != nullptr ? *flow : sample, sequence);
  if (is_whole) examine_reductions(analysis, tracker, report);
  for (const UnwrittenPart& part : parts) find_unwritten_output(analysis, part, is_whole, report.findings);
}

}  // namespace

std::shared_ptr<const Flow> FlowChecks::flow_of(const LaunchSequence& sequence) const {
  const std::uint64_t budget = options_.budget;
  std::uint64_t events = 0;
  for (std::uint32_t launch = sequence.first; launch < sequence.end; ++launch) {
    const std::uint64_t own = count_events(replay_.order(launch), {});
    events += own;
    if (events * flow_bytes_per_event > budget || !may_fit(replay_, launch, own, budget)) return nullptr;
  }
  auto flow = std::make_shared<const Flow>(build_flow(
      replay_, {.launch = sequence.first, .budget = budget, .launch_count = sequence.end - sequence.first}));
  return flow->complete ? flow : nullptr;
}

void FlowChecks::prepare() {
  if ((options_.keeps_flow && is_worth_keeping_flow(replay_.trace())) ||
      (sequences_.size() == 1 && is_all_recorded(replay_, sequences_[0]) &&
       !is_a_map(replay_, sequences_[0])))
    whole_ = flow_of({0, static_cast<std::uint32_t>(replay_.trace().launches.size())});
}

void FlowChecks::examine(const taint::Tracker& tracker, Report& report) {
  report.flow = whole_.value_or(nullptr);
  std::vector<UnwrittenPart> all_parts = find_unwritten_parts(replay_);
  for (const LaunchSequence& sequence : sequences_) {
    if (options_.abandoned()) return;
    std::vector<UnwrittenPart> parts;
    for (UnwrittenPart& part : all_parts) {
      if (sequence.contains(part.launch) &&
          !tracker.may_miss(tracker.missed_writes, first_device_region + part.array))
        parts.push_back(std::move(part));
    }
    if (parts.empty() && (sequence.is_repeat || (is_a_map(replay_, sequence) &&
                                                 keeps_every_read(TracedLaunch(replay_, sequence.first)))))
      continue;
    std::shared_ptr<const Flow> flow;
    if (sequences_.size() == 1 && whole_) {
      flow = *whole_;
    } else if (is_all_recorded(replay_, sequence)) {
      flow = flow_of(sequence);
    }
    examine_episode(replay_, sequence, flow.get(), parts, options_.budget, tracker, report);
  }
  find_unread_input(replay_, options_.budget, report);
  find_stalled_sums(replay_, options_.budget, report);
  find_not_finite(replay_, sequences_, options_.budget, report);
}

}  // namespace warpwalk::findings
