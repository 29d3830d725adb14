#include <fmt/format.h>

#include <algorithm>

#include "visualizer/findings/flow_findings.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk {
namespace {

// Narrower than Outcome::is_used: a select without a branch may have thrown the value away.
std::vector<bool> surely_used(const Outcome& outcome) {
  const Flow& flow = outcome.flow;
  std::vector<bool> used(flow.nodes.size());
  for (const Output& output : outcome.outputs()) {
    for (const NodeId cell : output.cells) used[cell] = true;
  }
  for (auto node = static_cast<NodeId>(used.size()); node-- > 0;) {
    const Site& site = outcome.replay.kernel(flow.nodes[node].launch).sites[flow.nodes[node].site];
    if (!used[node] || (flow.nodes[node].kind == NodeKind::compute && site.operation == Operation::select))
      continue;
    for (const Edge& edge : flow.edges_into(node)) used[edge.from] = true;
  }
  return used;
}

}  // namespace

void find_stray_shuffles(const Outcome& outcome, Findings& findings) {
  if (outcome.flow.stray_shuffles.empty()) return;
  const std::vector<bool> used = surely_used(outcome);
  const std::size_t known = findings.size();
  for (const StrayShuffle& stray : outcome.flow.stray_shuffles) {
    if (!used[stray.node]) continue;
    Finding finding = outcome.finding_at(FindingKind::warp_mask, stray.node);
    const auto same = std::ranges::find_if(findings, [&](const Finding& other) {
      return other.kind == finding.kind && other.places[0] == finding.places[0];
    });
    if (same != findings.end()) {
      if (same >= findings.begin() + static_cast<std::ptrdiff_t>(known)) ++same->count;
      continue;
    }
    const Node& node = outcome.flow.nodes[stray.node];
    const Scene scene(outcome.replay, node.launch);
    const std::uint32_t source = finding.threads[0].thread - (node.lane % warp_size) + stray.source_lane;
    std::string why = has_lane(stray.mask, stray.source_lane)
                          ? "has already ended"
                          : fmt::format("the mask {:#010x} leaves out", stray.mask);
    if (source >= scene.launch.config.block.count()) why = "the block is too small to have";
    finding.message = fmt::format(
        "{} shuffles a value from lane {}, which {}. That value may be anything, and it goes into the "
        "result.",
        capitalised(scene.who(node.lane)), stray.source_lane, why);
    finding.cure =
        "Keep every lane of the warp running, with a value that changes nothing, or use what a shuffle gives "
        "only if its source takes part.";
    findings.push_back(std::move(finding));
  }
}

}  // namespace warpwalk
