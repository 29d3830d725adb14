// What stands in for the diagram while there is no run: work in progress, errors, or a cancelled run.
#pragma once

#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

void show_trouble(const PanelContext& context, Rect rect, const char* failure = "This could not be run");

// The button that ends the work in progress.
void show_cancel(const PanelContext& context, Rect rect);

}  // namespace warpwalk::panels
