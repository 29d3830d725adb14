// What each key does. key_list.cpp tells the user.
#pragma once

#include "visualizer/panels/panel.hpp"

namespace warpwalk {

// `context` is of the kernel that is stepped.
void handle_keys(const PanelContext& context);

}  // namespace warpwalk
