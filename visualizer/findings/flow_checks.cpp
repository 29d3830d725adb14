#include "visualizer/findings/flow_checks.hpp"

#include <algorithm>
#include <map>

#include "visualizer/findings/flow_findings.hpp"
#include "visualizer/replay/paths.hpp"

namespace warpwalk {
namespace {

using enum FindingKind;

// The flow's size for each lane of a record, at the least.
constexpr std::uint64_t flow_bytes_per_event = 24;
// Each costs several passes over the flow.
constexpr std::size_t most_outputs_examined = 16;

// After these, the values depend on the schedule or the run was cut off, so its data flow proves nothing.
bool spoils_flow(const Finding& finding) {
  if (!finding.calls.empty()) return finding.kind == api_error;
  return finding.kind == race || finding.kind == deadlock || finding.kind == step_limit ||
         finding.kind == failed_assert || finding.kind == barrier_divergence || finding.kind == warp_mask;
}

// Whether no thread loads from one array twice, or more than one element at once.
bool loads_once(const Scene& scene) {
  std::map<unsigned, LaneMask> loaded;
  for (std::uint32_t warp = 0; warp < scene.order.warp_count(); ++warp) {
    for (auto& [region, lanes] : loaded) lanes = 0;
    for (const std::uint32_t index : scene.order.history(warp)) {
      const Piece& piece = scene.order.piece(index);
      const Site& site = scene.order.site(piece.beat);
      if (site.kind != SiteKind::load) continue;
      for (const unsigned region : scene.order.regions_at(piece.beat)) {
        if (region >= first_launch_region) continue;
        if ((loaded[region] & piece.lanes) != 0 || site.parts > 1) return false;
        loaded[region] |= piece.lanes;
      }
    }
  }
  return true;
}

// Threads that keep to themselves and take one element each reduce nothing, so their flow need not be built.
bool is_a_map(const Replay& replay, const Episode& episode) {
  const auto exchanges = [](const Site& site) {
    return is_ordered(site) || site.kind == SiteKind::barrier || is_warp_collective(site.kind);
  };
  return episode.end == episode.first + 1 &&
         std::ranges::none_of(replay.kernel(episode.first).sites, exchanges) &&
         loads_once(Scene(replay, episode.first));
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

bool has_shuffles(const Replay& replay, const Episode& episode) {
  return std::ranges::any_of(std::views::iota(episode.first, episode.end), [&](std::uint32_t launch) {
    return std::ranges::count(replay.kernel(launch).sites, SiteKind::shuffle, &Site::kind) != 0;
  });
}

// `flow` is the episode's, or null if that is too large.
void examine_episode(const Replay& replay, const Episode& episode, const Flow* flow,
                     const std::vector<Gap>& gaps, std::uint64_t budget, Report& report) {
  const bool is_whole = flow != nullptr && is_all_recorded(replay, episode);
  if (!is_whole) report.not_fully_checked.insert({warp_mask, lost_input, double_counted, unwritten_output});
  const auto is_spoiled = [&] {
    return std::ranges::any_of(report.findings, [&](const Finding& finding) {
      return spoils_flow(finding) && finding.launch < episode.end;
    });
  };
  if (is_spoiled() || !replay.trace().finished) return;
  if (!is_whole && gaps.empty() && !has_shuffles(replay, episode)) return;
  const FlowScope first_block{episode.first, 0, budget, episode.end - episode.first};
  const Flow sample = flow != nullptr ? Flow{} : build_flow(replay, first_block);
  const Outcome outcome(replay, flow != nullptr ? *flow : sample, episode);
  find_stray_shuffles(outcome, report.findings);
  if (is_spoiled()) return;
  if (is_whole) examine_reductions(outcome, report);
  for (const Gap& gap : gaps) find_unwritten_output(outcome, gap, is_whole, report.findings);
}

}  // namespace

std::shared_ptr<const Flow> FlowChecks::flow_of(const Episode& episode) const {
  const std::uint64_t budget = options_.budget;
  std::uint64_t events = 0;
  for (std::uint32_t launch = episode.first; launch < episode.end; ++launch) {
    const Order& order = replay_.order(launch);
    for (std::uint32_t beat = 0; beat < order.beat_count(); ++beat) {
      for (const Piece& piece : order.pieces(beat))
        events += static_cast<std::uint64_t>(std::popcount(piece.lanes));
    }
  }
  if (events * flow_bytes_per_event > budget) return nullptr;
  auto flow = std::make_shared<const Flow>(build_flow(
      replay_, {.launch = episode.first, .budget = budget, .launch_count = episode.end - episode.first}));
  return flow->complete ? flow : nullptr;
}

void FlowChecks::prepare() {
  if (options_.keeps_flow || (episodes_.size() == 1 && !is_a_map(replay_, episodes_[0])))
    whole_ = flow_of({0, static_cast<std::uint32_t>(replay_.trace().launches.size())});
}

void FlowChecks::examine(Report& report) {
  report.flow = whole_.value_or(nullptr);
  std::vector<Gap> all_gaps = find_gaps(replay_, report.findings);
  for (const Episode& episode : episodes_) {
    if (options_.abandoned()) return;
    std::vector<Gap> gaps;
    for (Gap& gap : all_gaps) {
      if (episode.contains(gap.launch)) gaps.push_back(std::move(gap));
    }
    if (gaps.empty() && (episode.is_repeat || is_a_map(replay_, episode))) continue;
    const auto flow = episodes_.size() == 1 && whole_ ? *whole_ : flow_of(episode);
    examine_episode(replay_, episode, flow.get(), gaps, options_.budget, report);
  }
}

}  // namespace warpwalk
