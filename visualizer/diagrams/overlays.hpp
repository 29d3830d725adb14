// What is drawn over any finished Drawing, from its hits and motions alone. So no view needs laying out
// again for the mouse or the clock.
#pragma once

#include <span>
#include <vector>

#include "visualizer/diagrams/drawing.hpp"
#include "visualizer/diagrams/style.hpp"

namespace warpwalk::diagrams {

// What a cell held just after a step.
struct CellValue {
  replay::CellRef cell;
  std::uint32_t step = 0;

  bool operator==(const CellValue&) const = default;
};

struct Spotlight {
  std::vector<replay::ThreadId> threads;
  std::vector<replay::CellRef> cells;
  std::vector<Place> lines;
  std::vector<CellValue> values;      // For a view that draws a cell once for each of its values.
  bool with_touched_cells = true;     // Whether a thread also lights the cells that bear its badge.
  std::optional<std::uint32_t> call;  // As Selection::call. The source turns to its line.

  bool operator==(const Spotlight&) const = default;
};

// A ring around each hit that stands for something in the spotlight. `replay` and `launch` say which arrays
// have a copy for each block or thread.
std::vector<Shape> light_up(const Drawing& drawing, const replay::Replay& replay, std::uint32_t launch,
                            const Spotlight& spotlight, Stroke ring);

// The threads' badges that those rings would strike through, to be painted again on top.
std::vector<Shape> badges_crossed(const Drawing& drawing, std::span<const Shape> rings);

// The values on their way, at `progress` from 0 to 1.
std::vector<Shape> moving_values(const Drawing& drawing, const Style& style, float progress);

}  // namespace warpwalk::diagrams
