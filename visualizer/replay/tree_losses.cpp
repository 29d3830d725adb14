#include "visualizer/replay/tree_losses.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "visualizer/replay/wording.hpp"

namespace warpwalk {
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

}  // namespace

void note_losses(const Replay& replay, Tree& tree) {
  const auto first =
      std::ranges::find_if(tree.rows, [](const TreeRow& row) { return row.kind != RowKind::input; });
  std::vector<std::uint32_t> lost;
  for (const TreeItem& item : first->items) {
    if (!item.reaches_result && (item.own_inputs > 0 || !item.links.empty())) {
      lost.push_back(
          static_cast<std::uint32_t>(column_index(replay, tree, tree.axes[first->axis], item.column)));
    }
  }
  if (lost.empty()) return;
  mark_dead_ends(tree);
  const bool of_threads = tree.axes[first->axis].kind == TreeAxis::Kind::threads;
  const std::string list = number_list(lost);
  const std::string which = list.empty() ? ""
                                         : fmt::format(": {}{} {}", of_threads ? "thread" : "cell",
                                                       lost.size() == 1 ? "" : "s", list);
  tree.notes.push_back(fmt::format("{} of {} values never {} the result{}.", lost.size(), first->items.size(),
                                   lost.size() == 1 ? "reaches" : "reach", which));
}

}  // namespace warpwalk
