#include "app/window/panels/frame.hpp"

#include <imgui.h>

#include <utility>

namespace warpwalk::panels {

void begin_frame(Focus& focus) {
  focus.zoom = focus.pan = 0;
  if (Canvas::anything_pressed()) focus.remark.clear();
}

void play_on(const PanelContext& context) {
  session::Player& player = context.workspace.player;
  const session::Preferences& preferences = context.ui.preferences;
  if (!player.run()) return;
  if (const auto wait = player.tick(ImGui::GetTime(), preferences.speed_percent / 100.0))
    context.canvas.redraw_in(*wait);
  context.focus.motion = preferences.reduced_motion ? std::nullopt : player.motion();
}

void end_frame(const PanelContext& main, const PanelContext* compared) {
  Canvas& canvas = main.canvas;
  if (const std::string& remark = main.focus.remark; !remark.empty())
    canvas.tooltip(remark, Point{(canvas.size().width - canvas.text_width(remark)) / 2 - 24, 36});
  if (!ImGui::IsAnyMouseDown()) main.focus.drag.reset();
  for (const PanelContext* context : {&main, compared}) {
    if (context == nullptr) continue;
    session::Workspace& workspace = context->workspace;
    const bool asking = workspace.origin.is_open() && workspace.origin.current() == nullptr;
    if (workspace.origin.collect() || asking) canvas.redraw_in(0.02);
    if (asking || context->commands.try_orders) main.ui.pane = session::Pane::notes;
    if (workspace.hovered != workspace.hovering) canvas.redraw_in(0);
    workspace.hovered = std::exchange(workspace.hovering, {});
  }
}

}  // namespace warpwalk::panels
