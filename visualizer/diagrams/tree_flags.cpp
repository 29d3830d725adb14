#include "visualizer/diagrams/tree_flags.hpp"

#include <algorithm>

#include "visualizer/diagrams/tree_columns.hpp"

namespace warpwalk {
namespace {

// Of the axis: the last that has begun by `step`, or else the first.
std::optional<std::size_t> row_at(const Tree& tree, std::uint32_t axis, std::uint32_t step, Interval rows) {
  std::optional<std::size_t> found;
  for (std::size_t row = rows.first; row < rows.end; ++row) {
    if (tree.rows[row].axis == axis && (!found || tree.rows[row].begin_step <= step)) found = row;
  }
  return found;
}

Flags columns_of(const Finding& finding, const Tree& tree, const TreeAxis& axis,
                 std::optional<Flag>& elsewhere) {
  Flags flags;
  for (const CellRef& cell : finding.cells) {
    const std::optional<std::uint32_t> column = column_of(axis, cell);
    if (!column) continue;
    if (axis.region < first_launch_region || cell.owner.block == tree.block) {
      flags.push_back({*column, finding.kind});
    } else if (!elsewhere) {
      elsewhere = Flag{cell.owner.block, finding.kind};
    }
  }
  for (const ThreadId& thread : finding.threads) {
    const bool of_blocks = axis.kind == TreeAxis::Kind::blocks;
    if (axis.kind == TreeAxis::Kind::cells || (!of_blocks && thread.block != tree.block)) continue;
    const auto key = static_cast<std::int64_t>(of_blocks ? thread.block : thread.thread);
    if (const auto found = std::ranges::lower_bound(axis.keys, key);
        found != axis.keys.end() && *found == key)
      flags.push_back({static_cast<std::uint64_t>(found - axis.keys.begin()), finding.kind});
  }
  return flags;
}

}  // namespace

TreeFlags find_tree_flags(const ViewInput& input, const Tree& tree, Interval rows) {
  TreeFlags found;
  for (const Finding& finding : input.findings) {
    if (finding.launch != tree.launch) continue;
    for (std::uint32_t axis = 0; axis < tree.axes.size(); ++axis) {
      const Flags flags = columns_of(finding, tree, tree.axes[axis], found.elsewhere);
      if (flags.empty()) continue;
      if (const std::optional<std::size_t> row = row_at(tree, axis, finding.step, rows)) {
        found.by_row[*row].insert(found.by_row[*row].end(), flags.begin(), flags.end());
      } else if (const std::optional<std::size_t> far =
                     row_at(tree, axis, finding.step, {0, tree.rows.size()})) {
        found.hidden.insert(found.hidden.end(), flags.size(), {*far, finding.kind});
      }
    }
  }
  for (auto& [row, flags] : found.by_row) flags = sorted_flags(std::move(flags));
  return found;
}

}  // namespace warpwalk
