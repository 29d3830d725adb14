// An array of the Memory view in its own rows, columns and layers, with indexes along the edges.
#pragma once

#include "visualizer/diagrams/memory_shown.hpp"

namespace warpwalk {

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

}  // namespace warpwalk
