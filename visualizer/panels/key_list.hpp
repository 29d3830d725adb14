// The list of keys that `?` shows.
#pragma once

#include "visualizer/panels/panel.hpp"

namespace warpwalk {

void show_keys(const PanelContext& context);

}  // namespace warpwalk
