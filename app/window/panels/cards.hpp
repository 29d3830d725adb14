// The boxes of the left panel. Each takes what it needs from the top of `room`, and returns its place.
#pragma once

#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

Rect show_finding(const PanelContext& context, Rect& room, std::size_t index);
Rect show_orders(const PanelContext& context, Rect& room);
Rect show_origin(const PanelContext& context, Rect& room);
Rect show_question(const PanelContext& context, Rect& room, Font font = font::body);

}  // namespace warpwalk::panels
