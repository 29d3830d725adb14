// The bar along the top: the kernel picker, work in progress and the recording device.
#pragma once

#include "visualizer/panels/panel.hpp"

namespace warpwalk {

void show_top_bar(const PanelContext& context, Rect rect);

// The list that drops from it.
void show_picker(const PanelContext& context);

}  // namespace warpwalk
