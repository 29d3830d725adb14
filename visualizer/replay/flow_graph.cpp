#include "visualizer/replay/flow_graph.hpp"

#include <algorithm>
#include <cmath>

#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/host_calls.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::replay {
namespace {

// How many older values of a cell a racing load is compared with.
constexpr int race_look_back = 64;

std::optional<Bits> apply(Operation operation, Scalar scalar, Bits a, Bits b) {
  const double x = to_double(scalar, a);
  const double y = to_double(scalar, b);
  switch (operation) {
    case Operation::add:
      return is_floating(scalar) ? from_double(scalar, x + y) : truncate(a + b, size_of(scalar));
    case Operation::multiply:
      return is_floating(scalar) ? from_double(scalar, x * y) : truncate(a * b, size_of(scalar));
    // Doubles cannot tell every pair of 64-bit integers apart.
    case Operation::minimum:
      return x == y && a != b ? std::nullopt : std::optional(x < y || std::isnan(y) ? a : b);
    case Operation::maximum:
      return x == y && a != b ? std::nullopt : std::optional(x > y || std::isnan(y) ? a : b);
    default: return std::nullopt;
  }
}

bool is_handed_on(const Flow& flow, NodeId node) {
  return flow.nodes[node].operation == Operation::copy && flow.nodes[node].edge_count > 0 &&
         flow.edges_into(node)[0].kind == EdgeKind::value;
}

}  // namespace

void FlowGraph::begin_launch(std::uint32_t launch) {
  launch_ = launch;
  std::erase_if(pages_, [](const auto& entry) { return region_of(entry.first.page) >= first_launch_region; });
  for (const ArrayUpdate& update : replay_.launch(launch).updates) forget(update);
}

void FlowGraph::forget(const ArrayUpdate& update) {
  const Address start = address_in(first_device_region + update.array);
  const Address first = start + update.first_changed;
  const Address end = start + update.end_changed;
  for (auto& [key, page] : pages_) {
    for (Address byte = std::max(first, key.page); byte < std::min(end, key.page + page_size); ++byte)
      page[byte - key.page] = no_index;
  }
}

std::uint64_t FlowGraph::bytes() const {
  return (flow_.nodes.size() * (sizeof(Node) + sizeof(NodeId))) + (flow_.edges.size() * sizeof(Edge)) +
         (flow_.collective_inputs.size() * sizeof(CollectiveInput)) + (pages_.size() * sizeof(Page)) +
         (flow_.conditions.size() * sizeof(NodeId)) + (flow_.local_writes.size() * sizeof(LocalWrite));
}

NodeId FlowGraph::add(Node node) {
  node.launch = launch_;
  node.first_edge = linked_;
  node.edge_count = static_cast<std::uint32_t>(flow_.edges.size()) - linked_;
  for (; linked_ < flow_.edges.size(); ++linked_) flow_.edges[linked_].operation = node.operation;
  flow_.nodes.push_back(node);
  replaced_.push_back(no_index);
  return static_cast<NodeId>(flow_.nodes.size() - 1);
}

void FlowGraph::evaluate(NodeId node) {
  Node& result = flow_.nodes[node];
  const std::span<const Edge> edges = flow_.edges_into(node);
  const auto usable = [&](const Edge& edge) {
    const Node& operand = flow_.nodes[without_copies(flow_, edge.from)];
    if (is_floating(operand.scalar) || is_floating(result.scalar))
      return operand.known && operand.scalar == result.scalar;
    return operand.known && size_of(operand.scalar) == size_of(result.scalar);
  };
  if (edges.size() != 2 || !std::ranges::all_of(edges, usable)) return;
  const std::optional<Bits> bits =
      apply(result.operation, result.scalar, flow_.nodes[without_copies(flow_, edges[0].from)].bits,
            flow_.nodes[without_copies(flow_, edges[1].from)].bits);
  result.known = bits.has_value();
  result.bits = bits.value_or(0);
}

bool FlowGraph::is_local(Address address) const {
  const Array* array = find_array(replay_.trace(), replay_.launch(launch_), address);
  return array != nullptr && array->space == Space::local;
}

FlowGraph::Page& FlowGraph::page_of(Address address, std::uint32_t lane) {
  PageKey key{address - (address % page_size)};
  if (region_of(address) >= first_launch_region) {
    key.owner =
        is_local(address) ? lane : lane / warp_size / replay_.launch(launch_).config.warps_per_block();
  }
  const auto [entry, fresh] = pages_.try_emplace(key);
  if (fresh) entry->second.fill(no_index);
  return entry->second;
}

// Accesses are aligned, so none crosses a page.
std::span<const NodeId> FlowGraph::held(Address address, std::uint32_t size, std::uint32_t lane) {
  const Page& page = page_of(address, lane);
  found_.clear();
  for (std::uint32_t k = 0; k < size; ++k) {
    const NodeId node = page[(address + k) % page_size];
    if (node != no_index && std::ranges::find(found_, node) == found_.end()) found_.push_back(node);
  }
  return found_;
}

void FlowGraph::hold(Address address, std::uint32_t size, std::uint32_t lane, NodeId node) {
  Page& page = page_of(address, lane);
  if (node != no_index && is_in_memory(flow_.nodes[node].kind)) replaced_[node] = page[address % page_size];
  for (std::uint32_t k = 0; k < size; ++k) page[(address + k) % page_size] = node;
}

std::span<const NodeId> FlowGraph::seen_by(const Node& load) {
  const std::uint32_t size = size_of(load.scalar);
  const auto contradicts = [&](NodeId node) {
    const Node& write = flow_.nodes[node];
    return write.address == load.address && size_of(write.scalar) == size && write.bits != load.bits;
  };
  const bool first_met = held(load.address, size, load.lane).empty();
  if (!first_met && (found_.size() > 1 || !contradicts(found_.front()))) return found_;

  // Blocks that are not walked have added to it since, but it still holds what the others brought.
  if (!first_met && is_sampled_ && replay_.kernel(launch_).sites[load.site].kind == SiteKind::atomic)
    return found_;

  NodeId older = first_met ? no_index : replaced_[found_.front()];
  for (int tries = 0; older != no_index && tries < race_look_back; ++tries, older = replaced_[older]) {
    if (contradicts(older)) continue;
    found_.assign(1, older);
    return found_;
  }
  Node origin = load;
  origin.kind = first_met ? origin_kind(load) : NodeKind::elsewhere;
  origin.operation = Operation::copy;
  found_.assign(1, add(origin));
  if (first_met) hold(load.address, size, load.lane, found_.front());
  return found_;
}

NodeKind FlowGraph::origin_kind(const Node& load) {
  const Array* array = find_array(replay_.trace(), replay_.launch(launch_), load.address);
  const unsigned region = region_of(load.address);
  if (array == nullptr || region >= first_launch_region) return NodeKind::unwritten;
  const auto offset = static_cast<std::uint64_t>(offset_of(load.address));
  if (offset >= array->size || array->size - offset < size_of(load.scalar)) return NodeKind::unwritten;

  const Trace& trace = replay_.trace();
  const std::uint32_t number = region - first_device_region;
  const std::optional<std::uint32_t> handed = last_update(trace, launch_, number, offset);
  const Contents& given = handed ? contents_before(trace, number, *handed) : array->initial;
  const bool is_known = given.holds(offset, size_of(load.scalar));
  if (is_known && read_bits(given.bytes, offset, size_of(load.scalar)) != load.bits)
    return NodeKind::elsewhere;

  bool may_be_written = false;
  bool is_all_seen = true;
  for (std::uint32_t launch = handed.value_or(0); launch <= launch_; ++launch) {
    if (!may_write(replay_, launch, region)) continue;
    may_be_written = true;
    is_all_seen = is_all_seen && replay_.order(launch).is_whole();
  }
  if (!is_known && !is_all_seen) return NodeKind::elsewhere;
  // The index of cells takes long to build, and a walk over every thread has met every write.
  if (may_be_written && (!is_every_block_ || handed.value_or(0) < first_launch_)) {
    const std::optional<Cell> cell =
        cell_at(replay_, replay_.step_of(launch_, load.tick) - 1, 0, load.address, size_of(load.scalar));
    if (cell && cell->writer) return NodeKind::elsewhere;
  }
  if (!given.is_written(offset)) return NodeKind::unwritten;
  if (!handed) return NodeKind::input;
  const auto [entry, is_new] = updated_by_launches_.try_emplace({*handed, number});
  if (is_new) entry->second = is_updated_by_launches(trace, *handed, number);
  return entry->second ? NodeKind::elsewhere : NodeKind::input;
}

NodeId without_copies(const Flow& flow, NodeId node) {
  while (flow.nodes[node].kind == NodeKind::compute && flow.nodes[node].operation == Operation::copy &&
         flow.nodes[node].edge_count == 1) {
    node = flow.edges_into(node).front().from;
  }
  return node;
}

NodeId source_of(const Flow& flow, NodeId node) {
  while (is_handed_on(flow, node)) node = flow.edges_into(node)[0].from;
  return node;
}

NodeId test_of(const Flow& flow, NodeId condition) {
  while (flow.nodes[condition].edge_count == 1 && flow.nodes[condition].operation != Operation::compare)
    condition = flow.edges_into(condition)[0].from;
  return condition;
}

std::optional<double> number_in(const Flow& flow, NodeId node) {
  while (!flow.nodes[node].known && is_handed_on(flow, node)) node = flow.edges_into(node)[0].from;
  const Node& found = flow.nodes[node];
  return found.known ? std::optional(to_double(found.scalar, found.bits)) : std::nullopt;
}

}  // namespace warpwalk::replay
