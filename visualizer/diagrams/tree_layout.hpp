// Where the Tree view's rows and columns lie, and which round is under way.
#pragma once

#include <cstdint>
#include <vector>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/finding_flags.hpp"
#include "visualizer/diagrams/tree_columns.hpp"
#include "visualizer/replay/tree.hpp"

namespace warpwalk::diagrams {

struct TreeLayout {
  static constexpr float heading_height = 26;
  static constexpr float note_height = 19;
  static constexpr float tick_height = 16;
  static constexpr float label_width = 92;

  TreeLayout(const ViewInput& input, const Tree& shown);

  const Tree& tree;
  std::size_t current = 0;  // A row.
  bool running = false;
  Page page;  // Of rows.
  std::uint64_t rows_per_page = 1;
  std::vector<AxisSlots> axes;
  Rect area;     // Of the rows.
  Rect columns;  // Its part that holds cells.
  std::vector<Rect> notes;
  std::vector<std::pair<std::uint32_t, Rect>> overviews;  // Of the axes that are zoomed.
  float cell_height = 0;
  float gap = 0;

  [[nodiscard]] bool is_current(std::size_t row) const { return row == current && running; }
  [[nodiscard]] bool has_badges() const { return cell_height >= 24; }
  [[nodiscard]] float overhang() const { return has_badges() ? badge_overhang : 2; }
  [[nodiscard]] const AxisSlots& slots_of(std::size_t row) const { return axes[tree.rows[row].axis]; }
  [[nodiscard]] float top_of(std::size_t row) const {
    return area.y + (static_cast<float>(row - page.first) * (cell_height + gap));
  }
};

// Those in the slot's columns.
std::span<const TreeItem> items_in(const TreeRow& row, const ColumnSlot& slot);

// With the values that travel along them in this step.
void add_tree_edges(Drawing& drawing, const ViewInput& input, const TreeLayout& layout);

void add_tree_cells(Drawing& drawing, const ViewInput& input, const TreeLayout& layout, std::size_t row,
                    const FindingFlags& flags);

}  // namespace warpwalk::diagrams
