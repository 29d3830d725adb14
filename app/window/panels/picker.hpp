// The list of kernels that drops from the top bar, to open one or to compare with it.
#pragma once

#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

void show_picker(const PanelContext& context);
void pick(const PanelContext& context, std::size_t entry);
void toggle_comparing(const PanelContext& context);

}  // namespace warpwalk::panels
