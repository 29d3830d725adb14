// The bar along the bottom: the buttons that move through the run, and the scrubber.
#pragma once

#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

void show_transport(const PanelContext& context, Rect rect, CachedDrawing& scrubber);

}  // namespace warpwalk::panels
