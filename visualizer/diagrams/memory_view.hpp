// The Memory view: every named array with its values at this step, marked by the threads that touched them.
#pragma once

#include <cstdint>
#include <span>

#include "visualizer/diagrams/memory_shown.hpp"
#include "visualizer/diagrams/skipped_accesses.hpp"
#include "visualizer/diagrams/view.hpp"
#include "visualizer/replay/launch_summary.hpp"

namespace warpwalk::diagrams {

// `summary` and `skipped` are those of the step's launch.
Drawing draw_memory(const ViewInput& input, const replay::LaunchSummary& summary,
                    std::span<const SkippedAccess> skipped);

// memory_rows.cpp: a flat array of the Memory view, wrapped into rows, with an index under each cell.
struct WrappedArray {
  const ShownArray* shown = nullptr;
  Size cell;
  std::uint64_t columns = 1;
  std::uint64_t rows = 1;

  [[nodiscard]] std::uint64_t rows_wanted() const { return replay::divide_up(shown->slots(), columns); }
  [[nodiscard]] float row_height() const;
  [[nodiscard]] float height() const;

  // Sets `cell` and `columns`, and `rows` to 1.
  void fit(Size least_cell, float width);
};

// If it needs pages it can be zoomed, and is then one row.
void add_wrapped_array(Drawing& drawing, const ViewInput& input, const WrappedArray& wrapped, Rect room);

// memory_table.cpp: an array of the Memory view in its own rows, columns and layers, with indexes along the
// edges.
constexpr Size least_table{165, 128};

// Before any zoom.
struct TableFit {
  bool whole = false;
  bool readable = false;
  float cell_area = 0;
  float height = 0;
};
TableFit fit_table(const ViewInput& input, const ShownArray& shown, Size room);

void add_table(Drawing& drawing, const ViewInput& input, const ShownArray& shown, Rect room);

// memory_motions.cpp: the values that move between the Memory view's cells in a step.
// From each cell that a thread reads on the line to the cell that it then writes, where the drawing has both.
void add_memory_motions(Drawing& drawing, const ViewInput& input);

}  // namespace warpwalk::diagrams
