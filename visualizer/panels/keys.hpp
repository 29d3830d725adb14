// What each key does. key_list.cpp tells the user.
#pragma once

#include "visualizer/panels/panel.hpp"

namespace warpwalk {

// `context` is of the kernel that is stepped. While text is being typed, only a few chords act.
void handle_keys(const PanelContext& context, bool typing);

}  // namespace warpwalk
