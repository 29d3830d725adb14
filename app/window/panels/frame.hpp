// What any screen of runs does in each frame, around its keys and its panels.
#pragma once

#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

void begin_frame(Focus& focus);

// Moves the run on, if it is playing.
void play_on(const PanelContext& context);

// `compared` may be null.
void end_frame(const PanelContext& main, const PanelContext* compared);

}  // namespace warpwalk::panels
