#include "visualizer/findings/block_flows.hpp"

#include <ranges>
#include <tuple>
#include <unordered_set>

namespace warpwalk::findings {

using replay::Node;
using replay::NodeId;
using replay::NodeKind;

BlockFlows::BlockFlows(const replay::Replay& whole, const replay::Flow& graph, const LaunchSequence& launches,
                       const FlowSample& sample)
    : replay(whole), flow(graph), sequence(launches), blocks_(launches.end - launches.first) {
  NodeId id = 0;
  for (std::uint32_t launch = sequence.first; launch < sequence.end; ++launch) {
    const TracedLaunch traced(replay, launch);
    std::vector<BlockFlow>& blocks = blocks_[launch - sequence.first];
    if (const auto sampled = sample.stand_ins.find(launch); sampled != sample.stand_ins.end()) {
      for (const StandIn& stand_in : sampled->second) blocks.push_back({launch, stand_in});
    } else {
      for (const RecordedBlock& block : traced.launch.blocks) blocks.push_back({launch, {block.index}});
    }
    for (; id < flow.nodes.size() && flow.nodes[id].launch == launch; ++id) {
      const std::uint64_t index = traced.launch.blocks[traced.block_of(flow.nodes[id].lane)].index;
      std::ranges::lower_bound(blocks, index, {}, [](const BlockFlow& block) {
        return block.stand_in.block;
      })->nodes.push_back(id);
    }
    for (BlockFlow& block : blocks) find_ends(block);
  }
}

void BlockFlows::find_ends(BlockFlow& block) const {
  const bool shows_every_write = hands_over(block.launch);
  std::unordered_set<Address> written;
  for (const NodeId id : std::views::reverse(block.nodes)) {
    const Node& node = flow.nodes[id];
    if (!is_in_array(node) || is_origin(node.kind)) continue;
    if (is_intake(id)) block.intakes.push_back(id);
    if (!is_in_memory(node.kind)) continue;
    if (written.insert(node.address).second || (shows_every_write && node.kind == NodeKind::store))
      block.outlets.push_back(id);
  }
  std::ranges::reverse(block.intakes);
  std::ranges::reverse(block.outlets);
}

bool BlockFlows::is_foreign(NodeId from, NodeId into) const {
  const Node& source = flow.nodes[from];
  const Node& node = flow.nodes[into];
  if (!is_in_memory(source.kind)) return false;
  if (is_origin(source.kind) || source.launch != node.launch) return true;
  const std::uint32_t lanes = replay.launch(node.launch).config.warps_per_block() * warp_size;
  return source.lane / lanes != node.lane / lanes;
}

bool BlockFlows::is_intake(NodeId id) const {
  return is_in_array(flow.nodes[id]) &&
         std::ranges::any_of(flow.edges_into(id),
                             [&](const replay::Edge& edge) { return is_foreign(edge.from, id); });
}

bool BlockFlows::hands_over(std::uint32_t launch) const {
  return std::ranges::any_of(replay.kernel(launch).sites, [](const Site& site) {
    return site.kind == SiteKind::fence || (is_ordered(site) && !site.results.empty());
  });
}

Stretch BlockFlows::stretch_of(const BlockFlow& block, NodeId id) const {
  const Node& node = flow.nodes[id];
  const unsigned region = region_of(node.address);
  const std::int64_t first = offset_of(node.address);
  // A cell that a comparison kept lies where the comparison's loads do.
  const SortAccess* access = block.stand_in.access(node.site, region);
  if (node.kind == NodeKind::kept && block.stand_in.sort != nullptr) {
    for (const SortAccess& earlier : block.stand_in.sort->accesses) {
      if (earlier.region == region && earlier.site < node.site) access = &earlier;
    }
  }
  return {node.site, region,
          first,     first + size_of(node.scalar),
          access,    &replay.trace().arrays[region - first_device_region]};
}

std::vector<Stretch> BlockFlows::stretches_of(const BlockFlow& block,
                                              const std::vector<NodeId>& nodes) const {
  std::vector<Stretch> stretches;
  const auto add = [&](const Stretch& next) {
    Stretch* last = stretches.empty() ? nullptr : &stretches.back();
    if (last != nullptr && last->site == next.site && last->region == next.region &&
        last->first <= next.first && next.first <= last->end) {
      last->end = std::max(last->end, next.end);
    } else {
      stretches.push_back(next);
    }
  };
  for (const NodeId id : nodes) add(stretch_of(block, id));
  std::vector<Stretch> pieces = std::exchange(stretches, {});
  std::ranges::sort(pieces, {},
                    [](const Stretch& each) { return std::tuple{each.site, each.region, each.first}; });
  std::ranges::for_each(pieces, add);
  return stretches;
}

void BlockFlows::mark_counterparts(const BlockFlow& block, const std::vector<NodeId>& nodes, unsigned region,
                                   std::vector<bool>& elements) const {
  for (const Stretch& stretch : stretches_of(block, nodes)) {
    for (std::size_t member = 1; stretch.region == region && member < block.stand_in.members(); ++member) {
      const auto [first, end] = block.elements(stretch, member);
      std::fill(elements.begin() + static_cast<std::ptrdiff_t>(std::min(first, elements.size())),
                elements.begin() + static_cast<std::ptrdiff_t>(std::min(end, elements.size())), true);
    }
  }
}

}  // namespace warpwalk::findings
