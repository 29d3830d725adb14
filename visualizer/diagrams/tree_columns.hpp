// Shares the Tree view's width among the columns of each axis. Where they cannot all show their values, the
// ones that stay in play longest do, and the rest are squeezed, the more the sooner they drop out.
#pragma once

#include <cstdint>
#include <vector>

#include "visualizer/replay/tree.hpp"

namespace warpwalk {

// A cell with its value, or a sliver that stands for one or more columns.
struct ColumnSlot {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  float x = 0;
  float width = 0;
  bool detailed = false;

  [[nodiscard]] float middle() const { return x + (width / 2); }
};

struct AxisSlots {
  std::vector<ColumnSlot> slots;
  float gap = 0;  // Between two detailed cells.

  [[nodiscard]] const ColumnSlot& slot_of(std::uint32_t column) const;
};

// One for each of the tree's axes, between `left` and `left + width`. The column of `kept` shows its value.
std::vector<AxisSlots> lay_out_columns(const Tree& tree, float left, float width,
                                       const std::optional<CellRef>& kept);

// The column that holds the cell's first byte, in any block's copy.
std::optional<std::uint32_t> column_of(const TreeAxis& axis, const CellRef& cell);

}  // namespace warpwalk
