// Data flow through loads, stores and atomics.
#include "kernels/trace/events.hpp"
#include "visualizer/replay/flow_walker.hpp"

namespace warpwalk::replay::flow_walk {
namespace {

// A branch that governs more sites than this guards a piece of work; a shorter one may pick a temporary.
constexpr std::uint32_t longest_pick = 64;

}  // namespace

void Walker::link_address(const Thread& thread, const Site& site) {
  if (graph_.is_data(thread.get(site.address))) graph_.link(thread.get(site.address), EdgeKind::indexed);
}

// A thread's own memory hands nodes on as a register does, unless data decides what moves.
void Walker::move_local(Thread& thread, std::uint32_t index, std::uint32_t part, Address address) {
  const Site& site = kernel_.sites[index];
  const std::uint32_t size = size_of(site.scalar);
  const bool indexed = graph_.is_data(thread.get(site.address));
  if (site.kind == SiteKind::load) {
    const std::span<const NodeId> held = graph_.held(address, size, thread.lane);
    NodeId node = held.empty() ? no_index : held.front();
    if (indexed || held.size() > 1) {
      for (const NodeId each : held) graph_.link(each);
      link_address(thread, site);
      node = graph_.add(node_at(thread, index, NodeKind::load));
    }
    thread.put_result(site, part, node);
    return;
  }
  NodeId node = thread.input(site, part);
  const Control* control = thread.controls.empty() ? nullptr : &thread.controls.back();
  const bool picked = control != nullptr && control->choice->join - control->choice->branch <= longest_pick;
  if (indexed || picked) {
    link_address(thread, site);
    node = pick(thread, index, node, picked ? control->condition : no_index);
  }
  graph_.hold(address, size, thread.lane, node);
}

// Libraries move values as plain bits, through storage that is declared as bytes.
bool Walker::is_typed(Address address, Scalar scalar) const {
  const Array* array = find_array(replay_.trace(), launch_, address);
  return is_floating(scalar) || (array != nullptr && !array->name.empty() &&
                                 position_in(*array, offset_of(address), size_of(scalar)).field != nullptr);
}

void Walker::run_access(const LaneAccess& access) {
  Thread& thread = thread_of(access.warp, access.lane);
  const std::uint32_t index = order_.site_index(tick_);
  const Site& site = kernel_.sites[index];
  const Array* array = find_array(replay_.trace(), launch_, access.address);
  const Scalar scalar = scalar_at(array, access.address, site.scalar);
  if (array != nullptr && array->space == Space::local && !access.skipped && site.kind != SiteKind::atomic) {
    move_local(thread, index, access.part, access.address);
    if (array->name.empty() || site.kind != SiteKind::store) return;
    const std::span<const NodeId> held = graph_.held(access.address, 1, thread.lane);
    const NodeId value = held.empty() ? no_index : held.front();
    if (array->variable == no_index) {
      graph_.note({.address = access.address,
                   .size = size_of(scalar),
                   .tick = tick_,
                   .lane = thread.lane,
                   .node = value});
    } else {
      graph_.hold(access.address, size_of(scalar), thread.lane,
                  named(thread, index, value, array->variable, access.bits));
    }
    return;
  }

  Node node = with_value(node_at(thread, index, NodeKind::load), scalar,
                         site.kind == SiteKind::atomic ? access.old_bits : access.bits);
  node.address = access.address;
  std::vector<NodeId> seen;
  if (site.kind != SiteKind::store && !access.skipped) {
    const std::span<const NodeId> found = graph_.seen_by(node);
    seen.assign(found.begin(), found.end());
    const Scalar written = graph_[seen.front()].scalar;
    if (size_of(written) == size_of(scalar) && !is_typed(access.address, scalar)) node.scalar = written;
  }
  NodeId loaded = no_index;
  if (!site.results.empty()) {
    for (const NodeId each : seen) graph_.link(each);
    link_address(thread, site);
    loaded = graph_.add(node);
  }
  if (site.kind != SiteKind::load && !access.skipped) write(thread, access, scalar, seen);
  // Only the last part may overwrite the register that the address came in.
  loaded_.at(access.part) = loaded;
  for (std::size_t part = 0; access.part + 1 >= site.parts && part <= access.part; ++part) {
    thread.put_result(site, part, loaded_.at(part));
  }
}

void Walker::write(Thread& thread, const LaneAccess& access, Scalar scalar,
                   const std::vector<NodeId>& replaced) {
  const std::uint32_t index = order_.site_index(tick_);
  const Site& site = kernel_.sites[index];
  const bool atomic = site.kind == SiteKind::atomic;
  const bool compares = site.operation == Operation::compare_exchange;
  const NodeId value = thread.input(site, compares ? 1 : access.part);
  if (value != no_index && size_of(graph_[value].scalar) == size_of(scalar)) {
    if (!is_typed(access.address, scalar)) scalar = graph_[value].scalar;
    learn(value, scalar, atomic ? access.operand : access.bits);
  }
  if (site.operation != Operation::exchange) {
    for (const NodeId each : replaced) graph_.link(each);
  }
  graph_.link(value);
  if (compares) graph_.link(thread.input(site, 0), EdgeKind::compared);
  link_address(thread, site);
  for (Control& control : thread.controls) {
    graph_.link(control.condition, EdgeKind::compared);
    control.stored = true;
  }
  Node node =
      with_value(node_at(thread, index, atomic ? NodeKind::atomic : NodeKind::store), scalar, access.bits);
  node.address = access.address;
  const NodeId written = graph_.add(node);
  graph_.hold(access.address, size_of(scalar), thread.lane, written);
  if (atomic || region_of(access.address) < first_launch_region) return;
  const auto slot = std::ranges::find_if(thread.shared_stores, [&](NodeId store) {
    return store == no_index || graph_[store].address == access.address;
  });
  if (slot != thread.shared_stores.end()) *slot = written;
}

}  // namespace warpwalk::replay::flow_walk
