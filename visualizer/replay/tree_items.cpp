// The names and values of a finished tree's items.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "visualizer/replay/memory.hpp"
#include "visualizer/replay/tree.hpp"

namespace warpwalk::replay {

std::int64_t column_index(const Replay& replay, const Tree& tree, const TreeAxis& axis,
                          std::uint32_t column) {
  if (axis.kind != TreeAxis::Kind::cells) return axis.keys.at(column);
  const Array& array = array_in(replay, tree.launch, axis.region);
  if (array.name.empty() || array.length() == 1) return column;
  return axis.keys.at(column) / std::max(array.element.size, axis.cell_size);
}

std::string item_name(const Replay& replay, const Tree& tree, const TreeRow& row, std::uint32_t column) {
  const TreeAxis& axis = tree.axes.at(row.axis);
  const std::int64_t key = axis.keys.at(column);
  if (axis.kind == TreeAxis::Kind::blocks) return fmt::format("block {}", key);
  if (axis.kind == TreeAxis::Kind::threads) {
    return row.name.empty() ? fmt::format("t{}", key) : fmt::format("{} of t{}", row.name, key);
  }
  const Array& array = array_in(replay, tree.launch, axis.region);
  return array.name.empty() ? fmt::format("library element {}", column)
                            : cell_text(array, key, axis.cell_size);
}

std::optional<TypedValue> value_at(const Replay& replay, const Tree& tree, const TreeRow& row,
                                   const TreeItem& item, std::uint32_t step) {
  if (row.kind != RowKind::atomic) return item.value;
  // Later rounds may change the cell again.
  for (const TreeRow& later : tree.rows | std::views::drop(&row - tree.rows.data() + 1)) {
    if (later.axis == row.axis && later.begin_step > row.begin_step)
      step = std::min(step, later.begin_step - 1);
  }
  const TreeAxis& axis = tree.axes.at(row.axis);
  const std::optional<Cell> cell =
      cell_at(replay, step, tree.block, address_in(axis.region, axis.keys.at(item.column)), axis.cell_size);
  if (!cell || cell->status == CellStatus::unknown) return item.value;
  return TypedValue{cell->scalar, cell->bits};
}

}  // namespace warpwalk::replay
