// The arithmetic of zooming and panning. Results stay within the area's row of things.
#pragma once

#include "visualizer/diagrams/drawing.hpp"

namespace warpwalk {

// `factor` times closer. What lies at `x` stays there.
Extent zoomed(const ZoomArea& area, double factor, float x);

// The same about the area's focus, or about its middle if the focus is out of sight.
Extent zoomed_on_focus(const ZoomArea& area, double factor);

bool shows_focus(const ZoomArea& area);

// `count` things with the focus in their middle. The area must have one.
Extent around_focus(const ZoomArea& area, double count);

// After the things are dragged `distance` to the right. `from` may be finer than what the view shows.
Extent panned(const ZoomArea& area, Extent from, float distance);

}  // namespace warpwalk
