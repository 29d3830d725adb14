// A flat array of the Memory view, wrapped into rows, with an index under each cell.
#pragma once

#include <cstdint>

#include "visualizer/diagrams/memory_shown.hpp"

namespace warpwalk {

struct WrappedArray {
  const ShownArray* shown = nullptr;
  Size cell;
  std::uint64_t columns = 1;
  std::uint64_t rows = 1;

  [[nodiscard]] std::uint64_t rows_wanted() const { return divide_up(shown->slots(), columns); }
  [[nodiscard]] float row_height() const;
  [[nodiscard]] float height() const;

  // Sets `cell` and `columns`, and `rows` to 1.
  void fit(Size least_cell, float width);
};

// If it needs pages it can be zoomed, and is then one row.
void add_wrapped_array(Drawing& drawing, const ViewInput& input, const WrappedArray& wrapped, Rect room);

}  // namespace warpwalk
