// Where values come from: a graph made by walking each thread's recorded path over its code.
// Copies leave no node, nor does arithmetic on values that never were in memory, such as an index.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "visualizer/replay/replay.hpp"

namespace warpwalk::replay {

using NodeId = std::uint32_t;

enum class NodeKind : std::uint8_t {
  // What a cell held when the walk first met it.
  input,      // The host gave it.
  unwritten,  // Nothing did.
  elsewhere,  // A thread outside the walk wrote it, or one in a race that the replay runs later.
  // A cell's new value.
  store,
  atomic,
  kept,  // A comparison chose to leave the cell as it was: the other half of `if (b > a) a = b`.
  // A value in a thread.
  variable,  // Named, and made of constants and indexes alone.
  compute,   // Where a branch chose between values, its operation is `select`.
  load,
  shuffle,
  vote,  // One for all the lanes that receive the same. Counting barriers too.
};

constexpr bool is_origin(NodeKind kind) { return kind <= NodeKind::elsewhere; }
constexpr bool is_in_memory(NodeKind kind) { return kind <= NodeKind::kept; }

enum class EdgeKind : std::uint8_t {
  value,
  compared,  // It decided which value was taken, or whether this happened at all.
  indexed,   // It decided the address.
};

struct Edge {
  NodeId from = 0;
  EdgeKind kind = EdgeKind::value;
  Operation operation = Operation::copy;  // What is done to it.
};

struct Node {
  NodeKind kind = NodeKind::compute;
  Operation operation = Operation::copy;
  Scalar scalar = Scalar::u32;
  bool known = false;  // Whether `bits` holds its value. The trace has none for most temporaries.
  std::uint32_t launch = 0;
  std::uint32_t tick = 0;  // In that launch's ExecutionOrder; Replay::step_of gives the step.
  std::uint32_t site = 0;
  std::uint32_t lane = 0;             // warp * warp_size + lane, as the ExecutionOrder numbers warps.
  std::uint32_t variable = no_index;  // The last that held it.
  Bits bits = 0;
  Address address = 0;  // For what is in memory, and for loads.
  std::uint32_t first_edge = 0;
  std::uint32_t edge_count = 0;
};

// A value that a lane brought to a shuffle or vote, whether or not any lane took it.
struct CollectiveInput {
  NodeId node = 0;
  std::uint32_t tick = 0;
};

// A write to an array of a thread's own. Those hand nodes on as registers do, and make none.
struct LocalWrite {
  Address address = 0;
  std::uint32_t size = 0;
  std::uint32_t launch = 0;
  std::uint32_t tick = 0;
  std::uint32_t lane = 0;
  NodeId node = no_index;  // None for a value that never was in memory.
};

struct Flow {
  std::vector<Node> nodes;  // Each comes after all that it is made from.
  std::vector<Edge> edges;
  std::vector<CollectiveInput> collective_inputs;
  std::vector<NodeId> conditions;        // Of the branches that data decided.
  std::vector<NodeId> loose_conditions;  // Those that may have kept other cells than the flow shows.
  std::vector<LocalWrite> local_writes;
  bool complete = true;  // False if the budget ended the walk early.

  [[nodiscard]] std::span<const Edge> edges_into(NodeId node) const {
    return std::span(edges).subspan(nodes[node].first_edge, nodes[node].edge_count);
  }
};

struct FlowScope {
  std::optional<std::uint32_t> launch;              // All of them, if absent.
  std::optional<std::uint64_t> block;               // Likewise.
  std::uint64_t budget = std::uint64_t{512} << 20;  // In bytes, roughly.
  std::uint32_t launch_count = 1;                   // From `launch` on.
  // For the launches that it names, the only blocks that are walked.
  std::map<std::uint32_t, std::set<std::uint64_t>> samples;
};

Flow build_flow(const Replay& replay, const FlowScope& scope = {});

// Steps back over the packing and unpacking of one value.
NodeId without_copies(const Flow& flow, NodeId node);

// Steps back over whatever hands one value on as it is, through memory and shuffles too.
NodeId source_of(const Flow& flow, NodeId node);

// The comparison behind a branch's condition, if it has one.
NodeId test_of(const Flow& flow, NodeId condition);

// The value that a node, or what it is a copy of, is known to have.
std::optional<double> number_in(const Flow& flow, NodeId node);

}  // namespace warpwalk::replay
