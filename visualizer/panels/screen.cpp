#include "visualizer/panels/screen.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "visualizer/panels/keys.hpp"
#include "visualizer/panels/top_bar.hpp"
#include "visualizer/panels/trouble_panel.hpp"

namespace warpwalk {
namespace {

constexpr float gap = 10;

}  // namespace

Commands Screen::show(Canvas& canvas, Workspace& workspace) {
  Commands commands;
  const PanelContext context{canvas, workspace, focus_, commands};
  Player& player = workspace.player;
  if (workspace.origin.collect()) canvas.redraw_in(0.02);
  handle_keys(context);
  if (player.run()) {
    if (const std::optional<double> wait = player.tick(ImGui::GetTime())) canvas.redraw_in(*wait);
  }

  const Size size = canvas.size();
  Rect room{0, 0, size.width, size.height};
  show_top_bar(context, room.cut_top(52));
  room = room.inset(12, gap);
  if (player.run()) {
    transport_.show(context, room.cut_bottom(size.height < 860 ? 66 : 76));
    room.cut_bottom(gap);
  }
  side_.show(context, room.cut_left(std::round(std::clamp(size.width * 0.18F, 256.0F, 340.0F))));
  room.cut_left(gap);
  if (player.run()) {
    code_.show(context, room.cut_right(std::round(std::clamp(size.width * 0.35F, 520.0F, 640.0F))));
    room.cut_right(gap);
    diagram_.show(context, room);
  } else {
    show_trouble(context, room);
  }

  if (focus_.overlay == Overlay::picker) show_picker(context);
  if (focus_.overlay == Overlay::keys) show_keys(context);
  if (!ImGui::IsAnyMouseDown()) focus_.drag.reset();
  if (workspace.hovered != workspace.hovering) canvas.redraw_in(0);
  workspace.hovered = std::exchange(workspace.hovering, {});
  return commands;
}

}  // namespace warpwalk
