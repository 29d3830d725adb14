// The arithmetic of zooming and panning. Results stay within the area's row of things.
#pragma once

#include "visualizer/diagrams/drawing.hpp"

namespace warpwalk::session {

// `factor` times closer. What lies at `x` stays there.
diagrams::Extent zoomed(const diagrams::ZoomArea& area, double factor, float x);

// The same about the area's focus, or about its middle if the focus is out of sight.
diagrams::Extent zoomed_on_focus(const diagrams::ZoomArea& area, double factor);

bool shows_focus(const diagrams::ZoomArea& area);

// `count` things with the focus in their middle. The area must have one.
diagrams::Extent around_focus(const diagrams::ZoomArea& area, double count);

// After the things are dragged `distance` to the right. `from` may be finer than what the view shows.
diagrams::Extent panned(const diagrams::ZoomArea& area, diagrams::Extent from, float distance);

}  // namespace warpwalk::session
