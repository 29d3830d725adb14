#include "visualizer/findings/output_analysis.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "messages/findings.hpp"
#include "visualizer/replay/choices.hpp"

namespace warpwalk::findings {
namespace {

constexpr std::uint32_t several = no_index - 1;

// Gives each node the one label that it leads to, or `several`, or no_index.
void spread_backwards(const Flow& flow, std::vector<std::uint32_t>& labels) {
  for (auto node = static_cast<NodeId>(labels.size()); node-- > 0;) {
    if (labels[node] == no_index) continue;
    for (const replay::Edge& edge : flow.edges_into(node)) {
      std::uint32_t& label = labels[edge.from];
      label = label == no_index || label == labels[node] ? labels[node] : several;
    }
  }
}

// What a load took its index from, if that is a value from memory with only constants applied.
NodeId index_of(const Flow& flow, NodeId load) {
  const std::span<const replay::Edge> edges = flow.edges_into(without_copies(flow, load));
  if (edges.empty() || edges.back().kind != replay::EdgeKind::indexed) return no_index;
  NodeId id = edges.back().from;
  while (flow.nodes[id].kind == NodeKind::compute && flow.nodes[id].edge_count == 1)
    id = flow.edges_into(id)[0].from;
  return source_of(flow, id);
}

// Whether the node takes one of the values that the test compared, or the index of one. A test of a running
// sum ends a search.
bool picks_by(const Flow& flow, NodeId id, NodeId test) {
  if (flow.nodes[test].operation != Operation::compare) return false;
  return std::ranges::any_of(flow.edges_into(id), [&](const replay::Edge& taken) {
    if (taken.kind != replay::EdgeKind::value) return false;
    const NodeId value = source_of(flow, taken.from);
    return flow.nodes[value].operation != Operation::add &&
           std::ranges::any_of(flow.edges_into(test), [&](const replay::Edge& compared) {
             return source_of(flow, compared.from) == value || index_of(flow, compared.from) == value;
           });
  });
}

// The comparisons that && and || join into a condition, and the nodes that join them.
std::vector<NodeId> parts_of_test(const Flow& flow, NodeId condition) {
  constexpr std::size_t most_parts = 16;
  std::vector<NodeId> parts{test_of(flow, condition)};
  for (std::size_t k = 0; k < parts.size() && parts.size() < most_parts; ++k) {
    const Operation operation = flow.nodes[parts[k]].operation;
    if (operation != Operation::select && operation != Operation::bit_and && operation != Operation::bit_or)
      continue;
    for (const replay::Edge& edge : flow.edges_into(parts[k])) parts.push_back(test_of(flow, edge.from));
  }
  return parts;
}

// Whether the test at this site may decide if a thread reaches a barrier or a warp operation.
bool governs_sync(const Kernel& kernel, std::uint32_t test) {
  const auto branch = std::find_if(kernel.sites.begin() + test, kernel.sites.end(),
                                   [](const Site& site) { return site.kind == SiteKind::branch; });
  const auto index = static_cast<std::uint32_t>(branch - kernel.sites.begin());
  if (branch == kernel.sites.end() || branch->inputs != kernel.sites[test].results || branch->target <= index)
    return true;
  return std::any_of(kernel.sites.begin() + test,
                     kernel.sites.begin() + replay::analyse_choice(kernel, index).join,
                     replay::is_sync_point);
}

}  // namespace

OutputAnalysis::OutputAnalysis(const replay::Replay& whole, const Flow& graph, const LaunchSequence& launches,
                               FlowSample sample)
    : replay(whole), flow(graph), sequence(launches), sample_(std::move(sample)) {
  find_outputs();
  find_partial_outputs();
  find_steering();
  find_uses();
}

void OutputAnalysis::find_outputs() {
  std::vector<std::pair<Address, NodeId>> writes;
  for (NodeId id = 0; id < flow.nodes.size(); ++id) {
    const Node& node = flow.nodes[id];
    const unsigned region = region_of(node.address);
    if (!is_in_memory(node.kind) || region - first_device_region >= replay.trace().arrays.size() ||
        array(region).name.empty())
      continue;
    if (node.kind == NodeKind::input) inputs_[region].push_back(id);
    if (!is_origin(node.kind)) writes.emplace_back(node.address, id);
  }
  std::ranges::sort(writes);
  std::map<std::pair<std::uint32_t, unsigned>, std::vector<NodeId>> last_writes;
  for (std::size_t k = 0; k < writes.size(); ++k) {
    const auto [address, id] = writes[k];
    if (k + 1 == writes.size() || writes[k + 1].first != address) {
      last_writes[{flow.nodes[id].launch, region_of(address)}].push_back(id);
    } else if (const Node& next = flow.nodes[writes[k + 1].second];
               next.launch != flow.nodes[id].launch && next.site == flow.nodes[id].site) {
      replaced_results_.push_back(id);
    }
  }
  for (auto& [key, cells] : last_writes) outputs_.push_back({key.second, key.first, std::move(cells)});
}

void OutputAnalysis::find_partial_outputs() {
  std::vector<std::uint32_t> labels(flow.nodes.size(), no_index);
  for (std::uint32_t k = 0; k < outputs_.size(); ++k) {
    for (const NodeId cell : outputs_[k].cells) labels[cell] = k;
  }
  spread_backwards(flow, labels);
  // An element keeps its own label only if it leads to no other output. The last one made is a result in any
  // case.
  NodeId last = 0;
  for (const Output& output : outputs_) last = std::max(last, std::ranges::max(output.cells));
  for (Output& output : outputs_) {
    output.is_partial =
        std::ranges::max(output.cells) != last &&
        std::ranges::any_of(output.cells, [&](NodeId cell) { return labels[cell] == several; });
  }
}

void OutputAnalysis::find_uses() {
  used_.resize(flow.nodes.size());
  std::vector<bool> leads_on(flow.nodes.size());
  for (const replay::Edge& edge : flow.edges) leads_on[edge.from] = true;
  // A comparison of two values that picks one of them is a step of a reduction, and may be lost like any
  // other. So may what a filter makes of an element before the reduction.
  for (const NodeId condition : flow.conditions) {
    const NodeId test = test_of(flow, condition);
    const auto data = std::ranges::count_if(flow.edges_into(test), [&](const replay::Edge& edge) {
      return flow.nodes[edge.from].kind != NodeKind::variable;
    });
    const bool compares = flow.nodes[test].operation == Operation::compare;
    const bool picks = compares ? data >= 2 : is_picking_test(test);
    const bool filters = !steers_sync_ && (compares || std::ranges::binary_search(steering_, condition));
    if (!leads_on[condition] || (!picks && !filters)) used_[condition] = true;
  }
  for (const NodeId condition : flow.loose_conditions) used_[condition] = true;
  if (!sample_.stand_ins.empty()) {
    find_fates();
  } else {
    // The host may have read them between the launches.
    for (const NodeId cell : replaced_results_) used_[cell] = used_[cell] || !leads_on[cell];
    for (const Output& output : outputs_) {
      if (output.is_partial && !sequence.handed_on.contains(output.region)) continue;
      for (const NodeId cell : output.cells) used_[cell] = true;
    }
  }
  for (NodeId id = 0; is_sampled() && id < used_.size(); ++id) {
    const auto read = sample_.read_elsewhere.find(region_of(flow.nodes[id].address));
    if (!is_in_memory(flow.nodes[id].kind) || read == sample_.read_elsewhere.end()) continue;
    const auto element = static_cast<std::size_t>(element_of(id));
    if (element < read->second.size() && read->second[element]) used_[id] = true;
  }
  for (auto node = static_cast<NodeId>(used_.size()); node-- > 0;) {
    if (!used_[node]) continue;
    for (const replay::Edge& edge : flow.edges_into(node)) used_[edge.from] = true;
  }
}

void OutputAnalysis::find_fates() {
  std::set<LaunchRegion> partial;
  for (const Output& output : outputs_) {
    if (output.is_partial && !sequence.handed_on.contains(output.region))
      partial.emplace(output.launch, output.region);
  }
  block_flows_ = std::make_unique<BlockFlows>(replay, flow, sequence, sample_);
  fates_ = std::make_unique<ElementFates>(*block_flows_, std::move(partial), used_);
}

void OutputAnalysis::find_steering() {
  std::vector<bool> is_from_input(flow.nodes.size());
  for (NodeId id = 0; id < flow.nodes.size(); ++id) {
    const Node& node = flow.nodes[id];
    // What an atomic gives back is a ticket or a retry.
    if (replay.kernel(node.launch).sites[node.site].kind == SiteKind::atomic) continue;
    is_from_input[id] = node.kind == NodeKind::input;
    for (const replay::Edge& edge : flow.edges_into(id)) {
      if (is_from_input[edge.from]) is_from_input[id] = true;
      if (edge.kind != replay::EdgeKind::compared) continue;
      const std::vector<NodeId> parts = parts_of_test(flow, edge.from);
      if (std::ranges::none_of(parts, [&](NodeId test) { return picks_by(flow, id, test); })) continue;
      // Beside a pick, a test of one value is a filter; one of two breaks a tie.
      for (const NodeId test : parts) {
        if (flow.nodes[test].edge_count >= 2 || picks_by(flow, id, test))
          picking_tests_.insert(site_of(test));
      }
    }
  }
  std::ranges::copy_if(flow.conditions, std::back_inserter(steering_), [&](NodeId condition) {
    return is_from_input[condition] && !is_picking_test(test_of(flow, condition));
  });
  std::ranges::sort(steering_);
  std::set<SiteId> tests;
  for (const NodeId condition : steering_) tests.insert(site_of(condition));
  steers_sync_ = std::ranges::any_of(
      tests, [&](const auto& test) { return governs_sync(replay.kernel(test.first), test.second); });
}

bool OutputAnalysis::may_be_steered_past(NodeId store) const {
  const Node& stored = flow.nodes[store];
  const replay::ExecutionOrder& order = replay.order(stored.launch);
  const auto could_take_it = [&](NodeId condition) {
    const Node& test = flow.nodes[condition];
    return test.launch != stored.launch ||
           order.thread_of(test.lane).block == order.thread_of(stored.lane).block;
  };
  return steers_sync_ ||
         std::any_of(std::ranges::upper_bound(steering_, store), steering_.end(), could_take_it);
}

std::int64_t OutputAnalysis::element_of(NodeId node) const {
  const Address address = flow.nodes[node].address;
  return offset_of(address) / array(region_of(address)).element.size;
}

std::uint64_t OutputAnalysis::size_of_output(const Output& output) const {
  return std::max<std::uint64_t>(output.cells.size(),
                                 fates_ ? fates_->count_left({output.launch, output.region}) : 0);
}

void OutputAnalysis::add_inputs_among(unsigned region, const std::vector<bool>& nodes,
                                      std::vector<bool>& elements) const {
  for (const NodeId input : inputs_.at(region)) {
    const auto element = static_cast<std::size_t>(element_of(input));
    if (nodes[input] && element < elements.size()) elements[element] = true;
  }
}

// The data then decides which of its elements each block reads. A pick that stays among those that another
// access reads, as in `if (x[j] < v) v = x[j]`, adds none.
bool OutputAnalysis::is_read_in_picks(unsigned region) const {
  return std::ranges::any_of(sample_.stand_ins, [&](const auto& entry) {
    const std::optional<Screening>& screening = replay.launch(entry.first).screening;
    if (!screening) return false;
    const auto is_sorted = [&](const SiteTotal& total) {
      return std::ranges::any_of(entry.second, [&](const StandIn& each) {
        return each.sort != nullptr &&
               std::ranges::any_of(each.sort->accesses, [&](const SortAccess& access) {
                 return access.region == region && access.site == total.site;
               });
      });
    };
    return std::ranges::any_of(screening->totals, [&](const SiteTotal& total) {
      return total.region == region && std::ranges::none_of(screening->totals, [&](const SiteTotal& other) {
               return other.region == region && other.first <= total.first && total.end <= other.end &&
                      is_sorted(other);
             });
    });
  });
}

std::vector<bool> OutputAnalysis::used_elements(unsigned region) const {
  if (!fates_) return elements_among(region, used_);
  std::vector<bool> used(array(region).length(), is_read_in_picks(region));
  const std::span<const Fate> fates = fates_->of(region);
  for (std::size_t element = 0; element < std::min(used.size(), fates.size()); ++element) {
    if (fates[element] == Fate::used) used[element] = true;
  }
  add_inputs_among(region, used_, used);
  return used;
}

std::vector<bool> OutputAnalysis::elements_among(unsigned region, const std::vector<bool>& nodes) const {
  const auto read = sample_.read_elsewhere.find(region);
  std::vector<bool> used = read != sample_.read_elsewhere.end()
                               ? read->second
                               : read_like(region, [&](NodeId load) { return nodes[load]; });
  add_inputs_among(region, nodes, used);
  return used;
}

std::vector<bool> OutputAnalysis::read_like(unsigned region, const std::function<bool(NodeId)>& test) const {
  std::vector<bool> read(array(region).length());
  for (std::uint32_t launch = sequence.first; block_flows_ && launch < sequence.end; ++launch) {
    for (const BlockFlow& block : block_flows_->of(launch)) {
      std::vector<NodeId> loads;
      if (block.stand_in.members() > 1) std::ranges::copy_if(block.intakes, std::back_inserter(loads), test);
      block_flows_->mark_counterparts(block, loads, region, read);
    }
  }
  return read;
}

std::set<unsigned> OutputAnalysis::reduced_inputs(const Output& output) const {
  std::vector<std::uint32_t> labels(std::ranges::max(output.cells) + std::size_t{1}, no_index);
  for (const NodeId cell : output.cells) labels[cell] = 0;
  // In a reduction in place, the elements that go on into others are not results.
  std::vector<bool> goes_on(labels.size());
  for (auto node = static_cast<NodeId>(labels.size()); node-- > 0;) {
    if (labels[node] == no_index && !goes_on[node]) continue;
    for (const replay::Edge& edge : flow.edges_into(node)) goes_on[edge.from] = true;
  }
  for (const NodeId cell : output.cells)
    labels[cell] = goes_on[cell] && inputs_.contains(output.region)
                       ? no_index
                       : static_cast<std::uint32_t>(element_of(cell));
  spread_backwards(flow, labels);

  // A partial result of a block that is not followed stands for more elements of what its launch reads.
  std::set<std::pair<std::uint32_t, std::uint32_t>> takes_others;  // By label and that launch.
  for (NodeId id = 0; fates_ && id < labels.size(); ++id) {
    if (flow.nodes[id].kind != NodeKind::elsewhere || labels[id] == no_index) continue;
    for (const Output& other : outputs_) {
      if (other.is_partial && other.region == region_of(flow.nodes[id].address))
        takes_others.emplace(labels[id], other.launch);
    }
  }

  std::set<unsigned> reduced;
  for (const auto& [region, origins] : inputs_) {
    std::unordered_map<std::uint32_t, std::int64_t> first_elements;
    bool combines = false;
    bool spreads = false;
    for (const NodeId origin : origins) {
      if (origin >= labels.size() || labels[origin] == no_index) continue;
      spreads = labels[origin] == several;
      if (spreads) break;
      combines =
          combines || takes_others.contains({labels[origin], flow.nodes[origin].launch}) ||
          first_elements.try_emplace(labels[origin], element_of(origin)).first->second != element_of(origin);
    }
    if (combines && !spreads) reduced.insert(region);
  }
  return reduced;
}

Message OutputAnalysis::name_of(NodeId id) const {
  const Node& node = flow.nodes[id];
  const TracedLaunch traced(replay, node.launch);
  if (is_in_memory(node.kind)) return traced.element_name(node.address, size_of(node.scalar));
  return node.variable == no_index ? Message() : msg::code(traced.kernel.variables.at(node.variable).name);
}

replay::CellRef OutputAnalysis::cell_of(NodeId id) const {
  const Node& node = flow.nodes[id];
  return {node.address, size_of(node.scalar), replay.order(node.launch).thread_of(node.lane)};
}

Finding OutputAnalysis::finding_at(FindingKind kind, NodeId id) const {
  const Node& node = flow.nodes[id];
  Finding finding = TracedLaunch(replay, node.launch).finding_at(kind, {node.tick, node.lane});
  finding.places = {replay.kernel(node.launch).sites[node.site].place};
  return finding;
}

bool is_given_as_size(const Launch& launch, std::uint64_t count) {
  std::vector<Bits> sizes;
  for (const Argument& argument : launch.config.arguments) {
    if (is_floating(argument.scalar) || argument.scalar == Scalar::pointer ||
        argument.scalar == Scalar::boolean)
      continue;
    if (argument.bits == count ||
        std::ranges::any_of(sizes, [&](Bits size) { return size * argument.bits == count; }))
      return true;
    sizes.push_back(argument.bits);
  }
  return false;
}

bool is_given_as_size(const Trace& trace, std::uint64_t count) {
  return std::ranges::any_of(trace.launches,
                             [&](const Launch& launch) { return is_given_as_size(launch, count); });
}

}  // namespace warpwalk::findings
