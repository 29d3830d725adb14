// The box of preferences that drops from the top bar.
#pragma once

#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

void show_settings(const PanelContext& context);

}  // namespace warpwalk::panels
