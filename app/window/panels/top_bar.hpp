// The bar along the top: the kernel picker, work in progress and the recording device.
#pragma once

#include <span>

#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

// Where the diagram is not on offer it is always in sight, and the source stands beside it.
session::Pane pane_in_sight(const session::UiState& ui, std::span<const session::Pane> panes);

// `panes` are those to offer, if they are not all in sight.
void show_top_bar(const PanelContext& context, Rect rect, std::span<const session::Pane> panes);

// At the right end of `room`, which is cut back.
void show_device(Canvas& canvas, Rect& room, float widest, const DeviceInfo& device);

}  // namespace warpwalk::panels
