// The data flow as it grows, with the node that each byte of memory holds. The walk over threads adds to it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "visualizer/replay/flow.hpp"

namespace warpwalk::replay {

class FlowGraph {
 public:
  FlowGraph(const Replay& replay, const FlowScope& scope)
      : replay_(replay),
        first_launch_(scope.launch.value_or(0)),
        is_every_block_(!scope.block),
        is_sampled_(!scope.samples.empty()) {}

  void begin_launch(std::uint32_t launch);

  Node& operator[](NodeId node) { return flow_.nodes[node]; }
  [[nodiscard]] const Flow& flow() const { return flow_; }
  Flow take() { return std::move(flow_); }
  [[nodiscard]] std::uint64_t bytes() const;

  // Whether it stems from memory or from another thread. no_index stands for a value that does not.
  [[nodiscard]] bool is_data(NodeId node) const {
    return node != no_index && flow_.nodes[node].kind != NodeKind::variable;
  }

  // Edges go to the next node that is added. no_index adds none.
  void link(NodeId from, EdgeKind kind = EdgeKind::value) {
    if (from != no_index) flow_.edges.push_back({from, kind});
  }
  NodeId add(Node node);
  void note_collective_input(NodeId node, std::uint32_t tick) {
    flow_.collective_inputs.push_back({node, tick});
  }
  void note_condition(NodeId node) { flow_.conditions.push_back(node); }
  void note_loose_condition(NodeId node) { flow_.loose_conditions.push_back(node); }
  void note(LocalWrite write) {
    write.launch = launch_;
    flow_.local_writes.push_back(write);
  }

  // Gives a temporary the value that its operands make, for the few operations that reductions use.
  void evaluate(NodeId node);

  // What `size` bytes at `address` hold, as `lane` sees them: each node once.
  [[nodiscard]] std::span<const NodeId> held(Address address, std::uint32_t size, std::uint32_t lane);
  void hold(Address address, std::uint32_t size, std::uint32_t lane, NodeId node);

  // As held(), for a `load` whose value is known. It adds an origin for a cell met for the first time, and
  // in a race finds the write that the load really saw.
  [[nodiscard]] std::span<const NodeId> seen_by(const Node& load);

  [[nodiscard]] bool is_local(Address address) const;

 private:
  static constexpr std::uint32_t page_size = 64;
  using Page = std::array<NodeId, page_size>;
  struct PageKey {
    Address page = 0;
    std::uint32_t owner = 0;
    bool operator==(const PageKey&) const = default;
  };
  struct PageHash {
    std::size_t operator()(const PageKey& key) const {
      return std::hash<Address>{}(key.page + (key.owner * Address{0x9e3779b97f4a7c15}));
    }
  };

  Page& page_of(Address address, std::uint32_t lane);
  void forget(const ArrayUpdate& update);
  NodeKind origin_kind(const Node& load);

  const Replay& replay_;
  std::uint32_t first_launch_;
  bool is_every_block_;
  bool is_sampled_;
  std::uint32_t launch_ = 0;
  Flow flow_;
  std::uint32_t linked_ = 0;  // Edges that have their node.
  std::unordered_map<PageKey, Page, PageHash> pages_;
  std::vector<NodeId> replaced_;  // For a node in memory, what its first byte held before.
  std::vector<NodeId> found_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, bool> updated_by_launches_;  // By launch and array.
};

}  // namespace warpwalk::replay
