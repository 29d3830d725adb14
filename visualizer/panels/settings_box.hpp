// The box of preferences that drops from the top bar.
#pragma once

#include "visualizer/panels/panel.hpp"

namespace warpwalk {

void show_settings(const PanelContext& context);

}  // namespace warpwalk
