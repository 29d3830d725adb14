// The keyboard: what each key does, and the list that says so.
#pragma once

#include "visualizer/panels/panel.hpp"

namespace warpwalk {

void handle_keys(const PanelContext& context);
void show_keys(const PanelContext& context);

}  // namespace warpwalk
