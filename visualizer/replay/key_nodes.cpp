#include "visualizer/replay/tree_rounds.hpp"

#include <algorithm>
#include <utility>

namespace warpwalk::replay {
namespace {

// Whether a compute node joins what a shuffle brought with something else. Bit operations on two such
// values only put the halves of a wide one together.
bool joins(const Node& node, std::size_t fresh_operands) {
  if (node.kind != NodeKind::compute || node.scalar == Scalar::boolean || node.edge_count < 2) return false;
  switch (node.operation) {
    case Operation::add:
    case Operation::subtract:
    case Operation::multiply:
    case Operation::multiply_add:
    case Operation::minimum:
    case Operation::maximum:
    case Operation::select: return fresh_operands > 0;
    case Operation::bit_and:
    case Operation::bit_or:
    case Operation::bit_xor: return fresh_operands == 1;
    default: return false;
  }
}

class KeyNodeFinder {
 public:
  explicit KeyNodeFinder(const Flow& flow)
      : flow_(flow), facts_(flow.nodes.size()), visited_(flow.nodes.size(), no_index) {}

  std::vector<KeyNode> run() {
    mark_joins();
    for (const CollectiveInput& input : flow_.collective_inputs) {
      Facts& facts = facts_[without_copies(flow_, input.node)];
      if (facts.tick == no_index && !facts.fresh) facts.tick = input.tick;
    }
    std::vector<KeyNode> key_nodes;
    for (NodeId node = 0; node < flow_.nodes.size(); ++node) {
      summarise(node);
      if (facts_[node].tick == no_index) continue;
      key_nodes.push_back(describe(node));
      facts_[node].stand_in = node;
      if (flow_.nodes[node].kind == NodeKind::store) stand_in_for_value(node);
    }
    return key_nodes;
  }

 private:
  struct Facts {
    std::uint32_t tick = no_index;  // Only key nodes have one.
    NodeId stand_in = no_index;     // The key node or origin that has its value.
    std::uint32_t depth = 0;
    Operation operation = Operation::copy;
    bool fresh = false;   // Came by a shuffle, and has not been joined with anything yet.
    bool valued = false;  // Has a key node or origin behind it by value edges alone.
    bool duel = false;    // Rests on a comparison of two such values.
  };

  void mark_joins() {
    for (NodeId id = 0; id < flow_.nodes.size(); ++id) {
      const Node& node = flow_.nodes[id];
      const auto fresh = static_cast<std::size_t>(std::ranges::count_if(
          flow_.edges_into(id), [&](const Edge& edge) { return facts_[edge.from].fresh; }));
      const bool written = is_in_memory(node.kind) && !is_origin(node.kind);
      // A library's minimum picks one of two references and then loads through it.
      const bool picked = node.kind == NodeKind::load && node.address == 0 && node.edge_count > 1 &&
                          fresh > 0 && flow_.edges_into(id).back().kind == EdgeKind::indexed;
      if (written || picked || node.kind == NodeKind::vote || (joins(node, fresh) && !picks_address(id))) {
        facts_[id].tick = node.tick;
      } else {
        facts_[id].fresh = node.kind == NodeKind::shuffle || fresh > 0;
      }
    }
  }

  [[nodiscard]] bool picks_address(NodeId id) const {
    const Node& node = flow_.nodes[id];
    return node.operation == Operation::select &&
           (node.scalar == Scalar::pointer || (!node.known && !has_data_value(id)));
  }

  [[nodiscard]] bool has_data_value(NodeId id) const {
    return std::ranges::any_of(flow_.edges_into(id), [&](const Edge& edge) {
      return edge.kind == EdgeKind::value && flow_.nodes[edge.from].kind != NodeKind::variable;
    });
  }

  [[nodiscard]] bool is_valued(NodeId node) const {
    return facts_[node].stand_in != no_index || facts_[node].valued;
  }

  [[nodiscard]] bool is_replaced(NodeId node, const Edge& edge) const {
    return flow_.nodes[node].kind == NodeKind::atomic && is_in_memory(flow_.nodes[edge.from].kind);
  }

  // A mere guard or index is no part of a sum, unless it is all that the value rests on.
  [[nodiscard]] bool follows(NodeId node, const Edge& edge) const {
    if (is_replaced(node, edge)) return false;
    return edge.kind == EdgeKind::value || !facts_[node].valued ||
           (facts_[edge.from].duel && facts_[edge.from].stand_in == no_index);
  }

  void summarise(NodeId id) {
    const Node& node = flow_.nodes[id];
    Facts& facts = facts_[id];
    if (is_origin(node.kind)) facts.stand_in = id;
    std::uint32_t operands = 0;
    for (const Edge& edge : flow_.edges_into(id)) {
      if (edge.kind == EdgeKind::value && !is_replaced(id, edge) && is_valued(edge.from)) ++operands;
    }
    facts.valued = operands > 0;
    for (const Edge& edge : flow_.edges_into(id)) {
      const Facts& from = facts_[edge.from];
      if (!follows(id, edge) || from.stand_in != no_index) continue;
      facts.duel = facts.duel || from.duel;
      if (from.depth <= facts.depth) continue;
      facts.depth = from.depth;
      facts.operation = from.operation;
    }
    if (operands < 2 || node.operation == Operation::copy ||
        (node.operation == Operation::select && facts.duel))
      return;
    ++facts.depth;
    facts.operation = node.operation;
    facts.duel = node.operation == Operation::compare;
  }

  // A thread that stores a value and goes on with its own copy still builds on what it stored.
  void stand_in_for_value(NodeId store) {
    for (const Edge& edge : flow_.edges_into(store)) {
      Facts& value = facts_[without_copies(flow_, edge.from)];
      if (edge.kind == EdgeKind::value && value.stand_in == no_index && value.valued) value.stand_in = store;
    }
  }

  KeyNode describe(NodeId id) {
    KeyNode key_node{id, facts_[id].tick, {}, no_index, facts_[id].operation, facts_[id].depth};
    for (const Edge& edge : flow_.edges_into(id)) {
      if (is_replaced(id, edge)) key_node.replaced = edge.from;
    }
    // Values first, so that a source that is both taken and compared counts as taken.
    std::vector<Source> values{{id, false, flow_.nodes[id].tick}};
    std::vector<Source> others;
    while (!values.empty() || !others.empty()) {
      std::vector<Source>& pending = values.empty() ? others : values;
      Source next = pending.back();
      pending.pop_back();
      const NodeId stand_in = facts_[next.node].stand_in;
      if (stand_in != no_index) next.node = stand_in;
      if (std::exchange(visited_[next.node], id) == id) continue;
      if (stand_in != no_index) {
        key_node.sources.push_back(next);
        continue;
      }
      const Node& node = flow_.nodes[next.node];
      if (node.operation == key_node.operation)
        key_node.uses += node.kind == NodeKind::vote ? node.edge_count : 1;
      const std::uint32_t tick =
          node.kind == NodeKind::load || node.kind == NodeKind::shuffle ? node.tick : next.tick;
      for (const Edge& edge : flow_.edges_into(next.node)) {
        const bool weak = next.weak || edge.kind != EdgeKind::value;
        if (follows(next.node, edge)) (weak ? others : values).push_back({edge.from, weak, tick});
      }
    }
    std::ranges::sort(key_node.sources, {}, &Source::node);
    return key_node;
  }

  const Flow& flow_;
  std::vector<Facts> facts_;
  std::vector<NodeId> visited_;  // By which key node's search, last.
};

}  // namespace

std::vector<KeyNode> find_key_nodes(const Flow& flow) { return KeyNodeFinder(flow).run(); }

}  // namespace warpwalk::replay
