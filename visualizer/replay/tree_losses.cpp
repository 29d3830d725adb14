#include "visualizer/replay/tree_rounds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "visualizer/replay/wording.hpp"

namespace warpwalk::replay {
namespace {

void mark_dead_ends(Tree& tree) {
  for (TreeRow& row : tree.rows) {
    for (TreeItem& item : row.items) item.dead_end = !item.reaches_result && item.own_inputs > 0;
  }
  // Each mark moves down to the last item that holds the lost data.
  std::vector<TreeItem*> passed;
  for (TreeRow& row : tree.rows) {
    for (TreeItem& item : row.items) {
      for (const TreeLink& link : item.links) {
        TreeItem& source = tree.rows[link.row].items[link.item];
        if (!item.used ||
            !(source.dead_end || (tree.rows[link.row].kind == RowKind::input && !source.reaches_result)))
          continue;
        item.dead_end = true;
        passed.push_back(&source);
      }
    }
  }
  for (TreeItem* item : passed) item->dead_end = false;
}

// The lowest and the highest of some numbers.
struct Extremes {
  std::uint64_t low = ~std::uint64_t{0};
  std::uint64_t high = 0;

  [[nodiscard]] bool is_empty() const { return low > high; }
  void add(const Extremes& other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
};

// In a reduction, two results are made of the same values or of wholly different ones. A scan or a stencil
// shares some, and may rightly leave the values at its edge unused.
bool is_reduction(const TreeRounds& sorted, const Tree& tree, std::size_t first_row) {
  std::vector<std::vector<Extremes>> results;  // That each item goes into.
  results.reserve(tree.rows.size());
  for (const TreeRow& row : tree.rows) results.emplace_back(row.items.size());
  std::vector<std::vector<Extremes>> kinds = results;  // Of the values in each item, told apart by `results`.
  const auto is_result = [&](std::size_t row) {
    return is_global(sorted.rounds[row].region) && !sorted.rounds[row].input;
  };
  std::uint64_t number = 0;
  for (std::size_t row = tree.rows.size(); row-- > first_row;) {
    for (std::size_t k = 0; k < results[row].size(); ++k, ++number) {
      if (is_result(row)) results[row][k].add({number, number});
      for (const TreeLink& link : tree.rows[row].items[k].links)
        results[link.row][link.item].add(results[row][k]);
    }
  }
  bool has_result = false;
  for (std::size_t row = first_row; row < tree.rows.size(); ++row) {
    for (std::size_t k = 0; k < results[row].size(); ++k) {
      Extremes& kind = kinds[row][k];
      const std::uint64_t own = (results[row][k].low << 32) | results[row][k].high;
      if (row == first_row && !results[row][k].is_empty()) kind = {own, own};
      for (const TreeLink& link : tree.rows[row].items[k].links) kind.add(kinds[link.row][link.item]);
      if (!is_result(row) || kind.is_empty()) continue;
      if (kind.low != kind.high) return false;
      has_result = true;
    }
  }
  return has_result;
}

// Data chooses which entries of a table are read, so the others are not lost.
bool is_a_table(const Flow& flow, const TreeRound& round) {
  for (NodeId id = 0; id < flow.nodes.size(); ++id) {
    const Node& node = flow.nodes[id];
    if (node.kind == NodeKind::load && node.address != 0 && region_of(node.address) == round.region &&
        std::ranges::count(flow.edges_into(id), EdgeKind::indexed, &Edge::kind) != 0)
      return true;
  }
  return false;
}

}  // namespace

std::vector<bool> find_what_matters(const Flow& flow) {
  std::vector<bool> matters(flow.nodes.size());
  // A condition that nothing is made from kept something from happening.
  for (const NodeId condition : flow.conditions) matters[condition] = true;
  for (const Edge& edge : flow.edges) matters[edge.from] = false;
  for (auto id = static_cast<NodeId>(flow.nodes.size()); id-- > 0;) {
    const Node& node = flow.nodes[id];
    if (is_in_memory(node.kind) && !is_origin(node.kind) && is_global(region_of(node.address)))
      matters[id] = true;
    if (!matters[id]) continue;
    for (const Edge& edge : flow.edges_into(id)) matters[edge.from] = true;
  }
  return matters;
}

void note_losses(const Replay& replay, const Flow& flow, const TreeRounds& sorted,
                 const std::vector<bool>& matters, Tree& tree) {
  const auto first =
      std::ranges::find_if(tree.rows, [](const TreeRow& row) { return row.kind != RowKind::input; });
  const auto first_row = static_cast<std::size_t>(first - tree.rows.begin());
  if (!is_reduction(sorted, tree, first_row) || is_a_table(flow, sorted.rounds[first_row])) return;
  std::vector<std::uint32_t> lost;
  auto cell = sorted.rounds[first_row].cells.begin();
  for (const TreeItem& item : first->items) {
    // An input that gets there by another way is not lost with this copy.
    const bool loses_input = std::ranges::any_of((cell++)->second.back().sources,
                                                 [&](const Source& source) { return !matters[source.node]; });
    if (!item.reaches_result && loses_input) {
      lost.push_back(
          static_cast<std::uint32_t>(column_index(replay, tree, tree.axes[first->axis], item.column)));
    }
  }
  if (lost.empty()) return;
  mark_dead_ends(tree);
  const bool of_threads = tree.axes[first->axis].kind == TreeAxis::Kind::threads;
  const std::string list = number_list(lost);
  const std::string which = list.empty() ? ""
                                         : fmt::format(": {}{} {}", of_threads ? "thread" : "element",
                                                       lost.size() == 1 ? "" : "s", list);
  tree.notes.push_back(fmt::format("{} of {} values never {} the result{}.", lost.size(), first->items.size(),
                                   lost.size() == 1 ? "reaches" : "reach", which));
}

}  // namespace warpwalk::replay
