// The arithmetic of zooming and panning. Results stay within the area's row of things.
#pragma once

#include "visualizer/diagrams/drawing.hpp"

namespace warpwalk {

// `factor` times closer. What lies at `x` stays there.
Extent zoomed(const ZoomArea& area, double factor, float x);

// After the things are dragged `distance` to the right. `from` may be finer than what the view shows.
Extent panned(const ZoomArea& area, Extent from, float distance);

}  // namespace warpwalk
