// Walks the threads in the replay's order, through their arithmetic and assignments.
#include "visualizer/replay/flow.hpp"

#include "visualizer/replay/flow_walker.hpp"

namespace warpwalk::replay {
namespace flow_walk {

bool Walker::run(std::uint64_t budget) {
  for (const std::uint32_t tick : order_.ticks_of(warps_)) {
    tick_ = tick;
    bool within = true;
    order_.for_each_warp(tick, warps_, [&](std::uint32_t warp, const Record& record) {
      within = within && graph_.bytes() + thread_bytes_ <= budget;
      if (within) run_record(warp, record);
    });
    if (!within) return false;
    for_each_access(order_, tick, warps_, [&](const LaneAccess& access) { run_access(access); });
    if (order_.site(tick).kind == SiteKind::barrier && !order_.site(tick).results.empty()) count_at_barrier();
  }
  return true;
}

Thread& Walker::thread_of(std::uint32_t warp, std::uint32_t lane) {
  std::vector<Thread>& threads = threads_[warp - warps_.first];
  for (auto k = static_cast<std::uint32_t>(threads.size()); k < warp_size; ++k) {
    threads.push_back(
        {.lane = (warp * warp_size) + k, .registers = std::vector(kernel_.register_count, no_index)});
    thread_bytes_ += sizeof(Thread) + (kernel_.register_count * sizeof(NodeId));
  }
  return threads[lane];
}

Node Walker::node_at(const Thread& thread, std::uint32_t index, NodeKind kind) const {
  const Site& site = kernel_.sites[index];
  // An unrecorded site belongs with the record on its own line.
  const bool with_last = !site.recorded && thread.last_tick != no_index &&
                         order_.site(tick_).place != site.place &&
                         order_.site(thread.last_tick).place == site.place;
  const bool operates = kind == NodeKind::compute || kind == NodeKind::atomic || kind == NodeKind::vote;
  return {.kind = kind,
          .operation = operates ? site.operation : Operation::copy,
          .scalar = site.scalar,
          .tick = with_last ? thread.last_tick : tick_,
          .site = index,
          .lane = thread.lane};
}

Node Walker::with_value(Node node, Scalar scalar, Bits bits) {
  node.known = true;
  node.scalar = scalar;
  node.bits = truncate(bits, size_of(scalar));
  return node;
}

// A record shows what a register holds. A value that was in memory keeps the type that it had there.
void Walker::learn(NodeId node, Scalar scalar, Bits bits) {
  if (node == no_index) return;
  Node& held = graph_[node];
  if (!held.known || held.kind == NodeKind::shuffle) held = with_value(held, scalar, bits);
}

void Walker::run_record(std::uint32_t warp, const Record& record) {
  const Site& site = kernel_.sites[record.site];
  for_each_lane(record.lanes, [&](std::uint32_t lane) {
    Thread& thread = thread_of(warp, lane);
    walk_unrecorded(kernel_, thread.site, [&](std::uint32_t index) { pass(thread, index); });
    leave_controls(thread, record.site);
    thread.site = site_after(site, record, lane);
    thread.last_tick = tick_;
    if (site.kind == SiteKind::set) assign(thread, record.site, record.columns[column::value][lane]);
    if (site.kind == SiteKind::branch) enter_control(thread, record.site);
    if (site.kind == SiteKind::print) thread.put_result(site, 0, no_index);
  });
  if (site.kind == SiteKind::shuffle) shuffle(warp, record);
  if (site.kind == SiteKind::vote) vote(warp, record);
}

void Walker::pass(Thread& thread, std::uint32_t index) {
  leave_controls(thread, index);
  const Site& site = kernel_.sites[index];
  if (site.kind == SiteKind::compute) compute(thread, index);
  for (std::uint32_t part = 0; is_access(site.kind) && part < site.parts; ++part) {
    move_local(thread, index, part, site.fixed_address + (Address{part} * size_of(site.scalar)));
  }
}

void Walker::compute(Thread& thread, std::uint32_t index) {
  const Site& site = kernel_.sites[index];
  const NodeId first = thread.input(site, 0);
  bool data = false;
  bool same = true;
  for (const std::uint32_t reg : site.inputs) {
    data = data || graph_.is_data(thread.get(reg));
    same = same && thread.get(reg) == first;
  }
  NodeId node = site.operation == Operation::copy && same ? first : no_index;
  if (data && node == no_index) {
    for (std::size_t k = 0; k < site.inputs.size(); ++k) {
      const bool decides = site.operation == Operation::select && k == 2;
      graph_.link(thread.input(site, k), decides ? EdgeKind::compared : EdgeKind::value);
    }
    node = graph_.add(node_at(thread, index, NodeKind::compute));
    graph_.evaluate(node);
  }
  for (const std::uint32_t reg : site.results) thread.put(reg, node);
}

NodeId Walker::named(const Thread& thread, std::uint32_t index, NodeId node, std::uint32_t variable,
                     Bits bits) {
  const Scalar scalar = kernel_.variables.at(variable).scalar;
  if (!graph_.is_data(node)) node = graph_.add(node_at(thread, index, NodeKind::variable));
  learn(node, scalar, bits);
  graph_[node].variable = variable;
  return node;
}

void Walker::assign(Thread& thread, std::uint32_t index, Bits bits) {
  const Site& site = kernel_.sites[index];
  if (site.inputs.empty()) return;
  thread.put(site.inputs[0], named(thread, index, thread.input(site, 0), site.variable, bits));
}

}  // namespace flow_walk

Flow build_flow(const Replay& replay, const FlowScope& scope) {
  FlowGraph graph(replay, scope);
  bool complete = true;
  for (std::uint32_t launch = 0; complete && launch < replay.trace().launches.size(); ++launch) {
    if (scope.launch && launch - *scope.launch >= scope.launch_count) continue;
    const ExecutionOrder& order = replay.order(launch);
    const auto walk = [&](std::optional<WarpRange> warps) {
      if (complete && warps) complete = flow_walk::Walker(replay, launch, *warps, graph).run(scope.budget);
    };
    graph.begin_launch(launch);
    if (const auto sample = scope.samples.find(launch); sample != scope.samples.end()) {
      for (const std::uint64_t block : sample->second) walk(order.warps_of(block));
    } else {
      walk(scope.block ? order.warps_of(*scope.block) : WarpRange{0, order.warp_count()});
    }
  }
  Flow flow = graph.take();
  flow.complete = complete;
  return flow;
}

}  // namespace warpwalk::replay
