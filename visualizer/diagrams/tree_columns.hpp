// Shares the Tree view's width among the columns of each axis. Where they cannot all show their values, the
// ones that stay in play longest do, and the rest are squeezed, the more the sooner they drop out.
#pragma once

#include <cstdint>
#include <vector>

#include "visualizer/diagrams/zoom.hpp"
#include "visualizer/replay/tree.hpp"

namespace warpwalk::diagrams {

using replay::RowKind;
using replay::Tree;
using replay::TreeAxis;
using replay::TreeItem;
using replay::TreeRow;

// A cell with its value, or a sliver that stands for one or more columns.
struct ColumnSlot {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  float x = 0;
  float width = 0;
  bool detailed = false;
  bool beyond = false;  // It stands at the edge for all the columns that a zoom leaves out on that side.

  [[nodiscard]] float middle() const { return x + (width / 2); }
};

struct AxisSlots {
  std::vector<ColumnSlot> slots;
  float gap = 0;  // Between two detailed cells.
  bool zoomed = false;
  Extent shown;
  Interval in_sight;

  [[nodiscard]] const ColumnSlot& slot_of(std::uint32_t column) const;
};

// Of an axis's zoom and pages.
std::string columns_key(std::uint32_t axis);

// One for each of the tree's axes, between `left` and `left + width`. Unless the user has zoomed elsewhere,
// the selected cell shows its value.
std::vector<AxisSlots> lay_out_columns(const Tree& tree, float left, float width, const Selection& selection);

// The column that holds the cell's first byte, in any block's copy.
std::optional<std::uint32_t> column_of(const TreeAxis& axis, const CellRef& cell);

}  // namespace warpwalk::diagrams
