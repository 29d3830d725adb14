// The walk behind build_flow: it keeps, for each register of each thread, the node that it holds.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/choices.hpp"
#include "visualizer/replay/flow_graph.hpp"

namespace warpwalk::replay::flow_walk {

// A branch on data that a thread is inside.
struct Control {
  const Choice* choice = nullptr;
  NodeId condition = 0;
  bool stored = false;
};

struct Thread {
  std::uint32_t lane = 0;
  std::uint32_t site = 0;
  std::uint32_t last_tick = no_index;
  std::vector<NodeId> registers;
  std::vector<Control> controls;
  // Its first stores to different cells of shared memory, such as a value and its index.
  std::array<NodeId, 3> shared_stores{no_index, no_index, no_index};
  // Its last shuffle, for the lanes that meet it from another site.
  NodeId given = no_index;
  LaneMask given_elsewhere = 0;

  [[nodiscard]] NodeId get(std::uint32_t reg) const {
    return reg < registers.size() ? registers[reg] : no_index;
  }
  [[nodiscard]] NodeId input(const Site& at, std::size_t k) const {
    return k < at.inputs.size() ? get(at.inputs[k]) : no_index;
  }
  void put(std::uint32_t reg, NodeId node) {
    if (reg < registers.size()) registers[reg] = node;
  }
  void put_result(const Site& at, std::size_t k, NodeId node) {
    if (k < at.results.size()) put(at.results[k], node);
  }
};

class Walker {
 public:
  Walker(const Replay& replay, std::uint32_t launch, WarpRange warps, FlowGraph& graph)
      : replay_(replay),
        launch_(replay.launch(launch)),
        kernel_(replay.kernel(launch)),
        order_(replay.order(launch)),
        warps_(warps),
        graph_(graph),
        threads_(warps.end - warps.first) {}

  // False if the budget ran out.
  bool run(std::uint64_t budget);

 private:
  // flow.cpp
  Thread& thread_of(std::uint32_t warp, std::uint32_t lane);
  [[nodiscard]] Node node_at(const Thread& thread, std::uint32_t index, NodeKind kind) const;
  static Node with_value(Node node, Scalar scalar, Bits bits);
  void learn(NodeId node, Scalar scalar, Bits bits);
  void run_record(std::uint32_t warp, const Record& record);
  void pass(Thread& thread, std::uint32_t index);
  void compute(Thread& thread, std::uint32_t index);
  NodeId named(const Thread& thread, std::uint32_t index, NodeId node, std::uint32_t variable, Bits bits);
  void assign(Thread& thread, std::uint32_t index, Bits bits);

  // flow_memory.cpp
  void link_address(const Thread& thread, const Site& site);
  void move_local(Thread& thread, std::uint32_t index, std::uint32_t part, Address address);
  [[nodiscard]] bool is_typed(Address address, Scalar scalar) const;
  void run_access(const LaneAccess& access);
  void write(Thread& thread, const LaneAccess& access, Scalar scalar, const std::vector<NodeId>& replaced);

  // flow_branches.cpp
  NodeId pick(const Thread& thread, std::uint32_t index, NodeId value, NodeId condition);
  void enter_control(Thread& thread, std::uint32_t branch);
  void leave_controls(Thread& thread, std::uint32_t site);
  bool writes_only_shared(const Choice& choice);
  [[nodiscard]] std::vector<Address> tested_targets(const Control& control) const;
  bool keep_own_cells(const Thread& thread, const Control& control);
  void keep(const Thread& thread, const Control& control);
  void keep_cell(const Thread& thread, const Control& control, NodeId cell);

  // flow_collectives.cpp
  NodeId given_from_afar(Thread& giver, std::uint32_t taker);
  void shuffle(std::uint32_t warp, const Record& record);
  void vote(std::uint32_t warp, const Record& record);
  void count_at_barrier();

  const Replay& replay_;
  const Launch& launch_;
  const Kernel& kernel_;
  const ExecutionOrder& order_;
  WarpRange warps_;
  FlowGraph& graph_;
  std::vector<std::vector<Thread>> threads_;  // By warp; made when it first moves.
  std::uint64_t thread_bytes_ = 0;
  std::map<std::uint32_t, Choice> choices_;
  std::map<std::uint32_t, bool> writes_only_shared_;  // By branch.
  std::array<NodeId, max_columns> loaded_{};
  std::uint32_t tick_ = 0;
};

}  // namespace warpwalk::replay::flow_walk
