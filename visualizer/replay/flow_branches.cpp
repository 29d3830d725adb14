// Data flow through branches: the values that they pick, and the cells that they keep.
#include <algorithm>

#include "visualizer/replay/flow_walker.hpp"

namespace warpwalk::replay::flow_walk {

NodeId Walker::pick(const Thread& thread, std::uint32_t index, NodeId value, NodeId condition) {
  Node node = node_at(thread, index, NodeKind::compute);
  node.operation = Operation::select;
  if (thread.last_tick != no_index) node.tick = thread.last_tick;
  if (value != no_index && graph_[value].known)
    node = with_value(node, graph_[value].scalar, graph_[value].bits);
  if (value != no_index) node.variable = graph_[value].variable;
  graph_.link(value);
  graph_.link(condition, EdgeKind::compared);
  return graph_.add(node);
}

void Walker::enter_control(Thread& thread, std::uint32_t branch) {
  const NodeId condition = thread.input(kernel_.sites[branch], 0);
  if (!graph_.is_data(condition)) return;
  graph_.note_condition(condition);
  if (kernel_.sites[branch].target <= branch) return;
  auto found = choices_.find(branch);
  if (found == choices_.end()) found = choices_.emplace(branch, analyse_choice(kernel_, branch)).first;
  thread.controls.push_back({&found->second, condition});
}

void Walker::leave_controls(Thread& thread, std::uint32_t site) {
  for (; !thread.controls.empty(); thread.controls.pop_back()) {
    const Control& control = thread.controls.back();
    if (site > control.choice->branch && site < control.choice->join) return;
    if (site <= control.choice->branch) continue;
    for (const Merge& merge : control.choice->merges) {
      thread.put(merge.reg, pick(thread, merge.site, thread.get(merge.reg), control.condition));
    }
    if (control.choice->may_replace && !control.stored && !keep_own_cells(thread, control))
      keep(thread, control);
  }
}

bool Walker::writes_only_shared(const Choice& choice) {
  const auto [entry, is_new] = writes_only_shared_.try_emplace(choice.branch, true);
  for (std::uint32_t tick = 0; is_new && tick < order_.tick_count(); ++tick) {
    const std::uint32_t index = order_.site_index(tick);
    if (index < choice.branch || index >= choice.join || order_.site(tick).kind == SiteKind::load) continue;
    for (const unsigned region : order_.regions_at(tick)) {
      if (region < first_launch_region) entry->second = false;
    }
  }
  return entry->second;
}

// What the test loaded from where the branch would store.
std::vector<Address> Walker::tested_targets(const Control& control) const {
  constexpr int most_looked_at = 64;
  const Flow& flow = graph_.flow();
  std::vector<Address> targets;
  std::vector<NodeId> open{control.condition};
  for (int k = 0; k < most_looked_at && !open.empty(); ++k) {
    const NodeId id = open.back();
    open.pop_back();
    const Node& node = flow.nodes[id];
    if (node.kind == NodeKind::load && std::ranges::count(control.choice->target_loads, node.site) != 0)
      targets.push_back(node.address);
    if (node.kind != NodeKind::load && node.kind != NodeKind::compute) continue;
    for (const Edge& edge : flow.edges_into(id)) open.push_back(edge.from);
  }
  return targets;
}

// An argmax tests one of its thread's cells, and would have replaced them all: the value and its index.
bool Walker::keep_own_cells(const Thread& thread, const Control& control) {
  std::vector<NodeId> cells;
  for (const NodeId store : thread.shared_stores) {
    if (store == no_index) break;
    const std::span<const NodeId> held =
        graph_.held(graph_[store].address, size_of(graph_[store].scalar), thread.lane);
    if (held.size() == 1 && graph_[held.front()].lane == thread.lane) cells.push_back(held.front());
  }
  if (cells.size() != control.choice->stores || !writes_only_shared(*control.choice)) return false;
  const std::vector<Address> targets = tested_targets(control);
  const auto is_own = [&](Address target) {
    return std::ranges::any_of(cells, [&](NodeId cell) { return graph_[cell].address == target; });
  };
  if (targets.empty() || !std::ranges::all_of(targets, is_own)) return false;
  for (const NodeId cell : cells) keep_cell(thread, control, cell);
  return true;
}

// A store that did not happen has no address. Of the two cells compared, it is the one whose address has
// the store's formula; failing that, the one that this thread wrote last, or else the lower of two in one
// array.
void Walker::keep(const Thread& thread, const Control& control) {
  const Flow& flow = graph_.flow();
  NodeId test = control.condition;
  while (flow.nodes[test].edge_count == 1) test = flow.edges_into(test).front().from;
  if (flow.nodes[test].operation != Operation::compare || flow.nodes[test].edge_count != 2) return;
  std::array<NodeId, 2> cells{no_index, no_index};
  std::array<bool, 2> is_target{};
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const Node& load = flow.nodes[without_copies(flow, flow.edges_into(test)[k].from)];
    if (load.kind == NodeKind::variable) return;
    if (load.kind != NodeKind::load || load.address == 0) continue;
    const std::span<const NodeId> held = graph_.held(load.address, size_of(load.scalar), thread.lane);
    if (held.size() != 1) continue;
    cells.at(k) = held.front();
    is_target.at(k) = std::ranges::count(control.choice->target_loads, load.site) != 0;
  }
  const auto owned = [&](NodeId cell) {
    return cell != no_index && !is_origin(flow.nodes[cell].kind) && flow.nodes[cell].lane == thread.lane;
  };
  const bool is_sure = is_target[0] != is_target[1];
  if (!is_sure || control.choice->stores > 1) graph_.note_loose_condition(control.condition);
  NodeId cell = (is_sure ? is_target[0] : owned(cells[0])) ? cells[0] : cells[1];
  if (!is_sure && owned(cells[0]) == owned(cells[1])) {
    if (cells[0] == no_index || cells[1] == no_index) return;
    const Address first = flow.nodes[cells[0]].address;
    const Address second = flow.nodes[cells[1]].address;
    if (region_of(first) != region_of(second) || region_of(first) < first_launch_region) return;
    cell = first < second ? cells[0] : cells[1];
  }
  keep_cell(thread, control, cell);
}

void Walker::keep_cell(const Thread& thread, const Control& control, NodeId cell) {
  Node node = with_value(node_at(thread, control.choice->branch, NodeKind::kept), graph_[cell].scalar,
                         graph_[cell].bits);
  node.operation = Operation::select;
  node.tick = thread.last_tick;
  node.address = graph_[cell].address;
  graph_.link(cell);
  graph_.link(control.condition, EdgeKind::compared);
  graph_.hold(node.address, size_of(node.scalar), thread.lane, graph_.add(node));
}

}  // namespace warpwalk::replay::flow_walk
