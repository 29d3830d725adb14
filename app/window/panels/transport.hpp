// The bar along the bottom: the buttons that move through the run, and the scrubber.
#pragma once

#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

// "Step 3 of 19".
std::string position_in_run(const session::Player& player);

void show_transport(const PanelContext& context, Rect rect, CachedDrawing& scrubber);

}  // namespace warpwalk::panels
