// The advice on a finding's card, and the button that applies a tested fix.
#pragma once

#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

// For the run's `index`th finding. It takes what it needs from the top of `room`.
void show_advice(const PanelContext& context, Rect& room, std::size_t index);
void show_fix_button(const PanelContext& context, Rect& room, std::size_t index);

}  // namespace warpwalk::panels
