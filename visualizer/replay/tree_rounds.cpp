#include "visualizer/replay/tree_rounds.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::replay {
namespace {

constexpr std::size_t most_rounds = 400;

class RoundSorter {
 public:
  RoundSorter(const Replay& replay, std::uint32_t launch, std::uint64_t block, const Flow& flow)
      : replay_(replay), launch_(launch), flow_(flow), round_of_(flow.nodes.size(), no_index) {
    const std::optional<WarpRange> warps = order_.warps_of(block);
    if (!warps) return;
    for (const std::uint32_t tick : order_.ticks_of(*warps)) {
      if (order_.site(tick).kind == SiteKind::barrier) barriers_.push_back(tick);
    }
  }

  TreeRounds run() && {
    for (std::vector<KeyNode>& group : groups()) {
      if (rounds_.size() < most_rounds) {
        place(std::move(group));
      } else {
        result_.complete = false;
      }
    }
    drop_clearing();
    add_inputs();
    return std::move(result_);
  }

 private:
  [[nodiscard]] unsigned region_for(NodeId node) const {
    return is_in_memory(flow_.nodes[node].kind) ? region_of(flow_.nodes[node].address) : in_registers;
  }

  [[nodiscard]] std::int64_t key_for(NodeId id) const {
    const Node& node = flow_.nodes[id];
    if (is_in_memory(node.kind)) return offset_of(node.address);
    return order_.thread_of(node.lane).thread;
  }

  // The key nodes that one site makes in one tick, each group after all that it builds on.
  [[nodiscard]] std::vector<std::vector<KeyNode>> groups() const {
    std::map<std::tuple<std::uint32_t, unsigned, std::uint32_t>, std::vector<KeyNode>> by_tick;
    for (KeyNode& key_node : find_key_nodes(flow_)) {
      const Node& node = flow_.nodes[key_node.node];
      const std::uint32_t site = key_node.tick == node.tick ? node.site : no_index;
      by_tick[{key_node.tick, region_for(key_node.node), site}].push_back(std::move(key_node));
    }
    std::vector<std::vector<KeyNode>> groups;
    groups.reserve(by_tick.size());
    for (auto& entry : by_tick) groups.push_back(std::move(entry.second));
    std::ranges::sort(groups, {}, [](const std::vector<KeyNode>& group) { return group.back().node; });
    return groups;
  }

  [[nodiscard]] std::uint32_t barrier_before(std::uint32_t tick) const {
    const auto after = std::ranges::lower_bound(barriers_, tick);
    return after == barriers_.begin() ? no_index : *std::prev(after);
  }

  // Joins the earliest round since the last barrier that has room for the whole group, or opens one.
  void place(std::vector<KeyNode> group) {
    const unsigned region = region_for(group.front().node);
    const bool atomic = flow_.nodes[group.front().node].kind == NodeKind::atomic;
    const std::uint32_t tick = flow_.nodes[group.back().node].tick;
    std::size_t earliest = 0;
    for (const KeyNode& key_node : group) {
      for (const Source& source : key_node.sources) {
        if (round_of_[source.node] != no_index)
          earliest = std::max<std::size_t>(earliest, round_of_[source.node] + 1);
      }
    }
    std::size_t chosen = rounds_.size();
    for (std::size_t k = rounds_.size(); k-- > earliest;) {
      const TreeRound& round = rounds_[k];
      if (round.barrier != barrier_before(tick)) break;
      if (round.region != region) continue;
      const bool clashes = std::ranges::any_of(
          group, [&](const KeyNode& key_node) { return round.cells.contains(key_for(key_node.node)); });
      if (round.atomic != atomic || (clashes && !atomic)) break;
      chosen = k;
    }
    if (chosen == rounds_.size())
      rounds_.push_back({region, atomic, false, tick, tick, barrier_before(tick)});
    TreeRound& round = rounds_[chosen];
    for (KeyNode& key_node : group) {
      round.first_tick = std::min(round.first_tick, flow_.nodes[key_node.node].tick);
      round.last_tick = std::max(round.last_tick, flow_.nodes[key_node.node].tick);
      round_of_[key_node.node] = static_cast<std::uint32_t>(chosen);
      round.cells[key_for(key_node.node)].push_back(std::move(key_node));
    }
  }

  template <typename Visit>
  static void for_each_key_node(const TreeRound& round, Visit visit) {
    for (const auto& cell : round.cells) std::ranges::for_each(cell.second, visit);
  }

  // Setting counters to a constant before atomics add to them is no round of the flow.
  void drop_clearing() {
    std::set<std::uint32_t> added_to;
    for (const TreeRound& round : rounds_) {
      for_each_key_node(round, [&](const KeyNode& key_node) {
        if (key_node.replaced != no_index) added_to.insert(round_of_[key_node.replaced]);
      });
    }
    std::vector<TreeRound> kept;
    for (std::uint32_t k = 0; k < rounds_.size(); ++k) {
      bool clears = added_to.contains(k) && !rounds_[k].atomic;
      for_each_key_node(rounds_[k],
                        [&](const KeyNode& key_node) { clears = clears && key_node.sources.empty(); });
      (clears ? result_.clearings : kept).push_back(std::move(rounds_[k]));
    }
    rounds_ = std::move(kept);
  }

  [[nodiscard]] bool is_named_origin(NodeId id) const {
    const Node& node = flow_.nodes[id];
    if (!is_origin(node.kind) || !is_global(region_of(node.address))) return false;
    const Array* array = find_array(replay_.trace(), replay_.launch(launch_), node.address);
    return array != nullptr && !array->name.empty();
  }

  void add_inputs() {
    std::map<unsigned, std::size_t> input_rounds;
    for (TreeRound& round : rounds_) {
      std::map<unsigned, std::vector<NodeId>> origins;
      std::set<unsigned> telling;
      for_each_key_node(round, [&](const KeyNode& key_node) {
        for (const Source& source : key_node.sources) {
          if (!is_named_origin(source.node)) continue;
          origins[region_for(source.node)].push_back(source.node);
          if (round.atomic || is_global(round.region) ||
              flow_.nodes[source.node].kind == NodeKind::elsewhere) {
            telling.insert(region_for(source.node));
          }
        }
      });
      for (const auto& [region, nodes] : origins) {
        if (!input_rounds.contains(region) && !telling.contains(region)) continue;
        const auto [entry, fresh] = input_rounds.try_emplace(region, result_.rounds.size());
        if (fresh)
          result_.rounds.push_back({region, false, true, round.first_tick, round.first_tick, round.barrier});
        for (const NodeId node : nodes) {
          std::vector<KeyNode>& cell = result_.rounds[entry->second].cells[key_for(node)];
          if (std::ranges::find(cell, node, &KeyNode::node) == cell.end()) cell.push_back({node});
        }
      }
      result_.rounds.push_back(std::move(round));
    }
  }

  const Replay& replay_;
  std::uint32_t launch_;
  const ExecutionOrder& order_ = replay_.order(launch_);
  const Flow& flow_;
  std::vector<std::uint32_t> barriers_;
  std::vector<std::uint32_t> round_of_;  // By node.
  std::vector<TreeRound> rounds_;
  TreeRounds result_;
};

}  // namespace

TreeRounds sort_into_rounds(const Replay& replay, std::uint32_t launch, std::uint64_t block,
                            const Flow& flow) {
  return RoundSorter(replay, launch, block, flow).run();
}

}  // namespace warpwalk::replay
