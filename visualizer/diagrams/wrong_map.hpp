// A whole array at a glance, with its wrong elements in red. The Memory view shows only part of a large one.
#pragma once

#include "visualizer/diagrams/drawing.hpp"
#include "visualizer/diagrams/loaded_run.hpp"
#include "visualizer/diagrams/theme.hpp"

namespace warpwalk::diagrams {

// For a `wrong-result`, as large as fits `room`. Where a tile stands for several values, one makes it red.
Drawing draw_wrong_map(const Theme& theme, const LoadedRun& run, const findings::Finding& finding, Size room);

}  // namespace warpwalk::diagrams
