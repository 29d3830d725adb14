#include "visualizer/findings/totals.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

namespace warpwalk::findings {

void Totals::Extent::add(Extent other) {
  if (other.high == 0 || (region_of(other.high) == 0 && region_of(high) != 0)) return;
  if (high == 0 || (region_of(high) == 0 && region_of(other.high) != 0)) *this = other;
  low = std::min(low, other.low);
  high = std::max(high, other.high);
}

Totals::Totals(const OutputAnalysis& outputs)
    : analysis(outputs), extents_(flow_.nodes.size()), partial_(flow_.nodes.size()) {
  for (NodeId id = 0; id < flow_.nodes.size(); ++id) classify(id);
}

Combining Totals::combining_of(NodeId id) const {
  switch (flow_.nodes[id].operation) {
    case Operation::add:
    case Operation::multiply_add: return Combining::sum;
    case Operation::minimum:
    case Operation::maximum: return Combining::extreme;
    case Operation::compare: return analysis.is_picking_test(id) ? Combining::extreme : Combining::none;
    default: return Combining::none;
  }
}

bool Totals::only_hands_on(NodeId id) const {
  const Node& node = flow_.nodes[id];
  return node.operation == Operation::copy || node.operation == Operation::select ||
         (node.operation != Operation::compare && node.scalar == Scalar::boolean);
}

bool Totals::is_total(const replay::Edge& edge, NodeId into) const {
  if (partial_[edge.from] == Combining::none) return false;
  if (edge.kind == replay::EdgeKind::indexed) return true;
  if (only_hands_on(into)) return false;
  const bool is_factor =
      edge.operation == Operation::multiply_add && edge.from != flow_.edges_into(into).back().from;
  return is_factor || combining_of(into) != partial_[edge.from];
}

void Totals::classify(NodeId id) {
  Extent& extent = extents_[id];
  // What an atomic first finds is its start value, and no term.
  if (is_origin(flow_.nodes[id].kind) && analysis.site(id).kind != SiteKind::atomic)
    extent = {flow_.nodes[id].address, flow_.nodes[id].address};
  for (const replay::Edge& edge : flow_.edges_into(id)) {
    if (edge.kind == replay::EdgeKind::indexed) continue;
    if (is_total(edge, id)) {
      extent.add({edge.from + Address{1}, edge.from + Address{1}});
      continue;
    }
    const Extent other = extents_[edge.from];
    if (partial_[id] == Combining::none) partial_[id] = partial_[edge.from];
    // Terms are made alike from different elements. `x[i] + y[i]` is one term.
    if (partial_[id] == Combining::none && extent.high != 0 && other.high != 0 && other != extent &&
        region_of(other.low) == region_of(extent.low) && region_of(other.high) == region_of(extent.high))
      partial_[id] = combining_of(id);
    extent.add(other);
  }
}

// Finds its input and its sites, and drops the totals that repeat others. False if a term goes into two that
// differ. Of a product's two factors, one may be a coefficient that goes into them all.
bool Totals::gather(Reduction& reduction, std::vector<NodeId>& visited_from) const {
  std::set<Extent> different;
  std::erase_if(reduction.totals, [&](NodeId total) { return !different.insert(extents_[total]).second; });
  std::array<std::unordered_map<Address, NodeId>, 2> owners;
  std::array<Address, 2> a_term{};
  std::array<Address, 2> chosen{};
  std::array<bool, 2> is_shared{};
  for (const NodeId total : reduction.totals) {
    for (std::vector<NodeId> open{total}; !open.empty();) {
      const NodeId id = open.back();
      open.pop_back();
      reduction.sites.insert(analysis.site_of(id));
      if (partial_[id] != Combining::none) reduction.partial_sites.insert(analysis.site_of(id));
      for (const replay::Edge& edge : flow_.edges_into(id)) {
        if (is_total(edge, id) || std::exchange(visited_from[edge.from], total) == total) continue;
        open.push_back(edge.from);
        if (partial_[id] == Combining::none || partial_[edge.from] != Combining::none ||
            !has_data(edge.from) || edge.kind != replay::EdgeKind::value)
          continue;
        a_term = {extents_[edge.from].low, extents_[edge.from].high};
        // In a sample, the partial results of the blocks that are not followed look like terms too.
        if (!analysis.is_sampled() || analysis.inputs().contains(region_of(a_term[0]))) chosen = a_term;
        for (std::size_t k = 0; k < 2; ++k)
          is_shared.at(k) =
              is_shared.at(k) || owners.at(k).try_emplace(a_term.at(k), total).first->second != total;
        if (is_shared[0] && is_shared[1]) return false;
      }
    }
  }
  const bool takes_high = is_shared[0] || (!is_shared[1] && owners[1].size() > owners[0].size());
  reduction.input = region_of(chosen.at(takes_high ? 1 : 0));
  return true;
}

std::vector<Reduction> Totals::reductions() const {
  std::map<std::pair<SiteId, Combining>, Reduction> by_use;
  std::vector<bool> is_taken(flow_.nodes.size());
  const auto take = [&](NodeId total, NodeId use) {
    if (is_taken[total]) return;
    is_taken[total] = true;
    by_use.try_emplace({analysis.site_of(use), partial_[total]}, Reduction{partial_[total], use})
        .first->second.totals.push_back(total);
  };
  for (NodeId id = 0; id < flow_.nodes.size(); ++id) {
    if (!analysis.is_used(id)) continue;
    for (const replay::Edge& edge : flow_.edges_into(id)) {
      if (is_total(edge, id)) take(edge.from, id);
    }
  }
  // In a reduction in place, the cells that go on into others are not totals.
  std::vector<bool> goes_on(flow_.nodes.size());
  for (const replay::Edge& edge : flow_.edges) goes_on[edge.from] = true;
  for (const Output& output : analysis.outputs()) {
    for (const NodeId cell : output.cells) {
      if (partial_[cell] != Combining::none && !goes_on[cell]) take(cell, cell);
    }
  }
  std::vector<Reduction> found;
  std::vector<NodeId> visited_from(flow_.nodes.size(), no_index);
  for (auto& [use, reduction] : by_use) {
    if (gather(reduction, visited_from)) found.push_back(std::move(reduction));
  }
  std::ranges::sort(found, {}, &Reduction::use);
  return found;
}

std::vector<bool> Totals::held_by(const Reduction& reduction) const {
  std::vector<bool> held(flow_.nodes.size());
  for (auto id = static_cast<NodeId>(held.size()); id-- > 0;) {
    if (!held[id] && (!analysis.is_used(id) || !reduction.partial_sites.contains(analysis.site_of(id))))
      continue;
    for (const replay::Edge& edge : flow_.edges_into(id)) {
      if (!is_total(edge, id)) held[edge.from] = true;
    }
  }
  return held;
}

}  // namespace warpwalk::findings
