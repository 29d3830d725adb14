// What each key does. key_list.cpp tells the user.
#pragma once

#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

// `context` is of the kernel that is stepped. While text is being typed, only a few chords act.
void handle_keys(const PanelContext& context, bool typing);

}  // namespace warpwalk::panels
