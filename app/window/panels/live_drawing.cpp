#include "app/window/panels/live_drawing.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <cmath>
#include <utility>

#include "app/session/clicks.hpp"
#include "app/session/pointing.hpp"
#include "app/session/zooming.hpp"

namespace warpwalk::panels {
namespace {

constexpr double zoom_a_notch = 1.5;
constexpr float least_drag = 5;

// Returns whether the press has become a drag, and so is no click.
bool zoom_by_mouse(const PanelContext& context, const Drawing& drawing, const Pointer& pointer, Point at) {
  session::Player& player = context.workspace.player;
  Focus& focus = context.focus;
  if (const diagrams::ZoomArea* area = session::zoom_area_at(drawing, at);
      area != nullptr && pointer.wheel != 0)
    set_zoom(player, *area, session::zoomed(*area, std::pow(zoom_a_notch, pointer.wheel), at.x));
  if (!pointer.holding) return false;
  if (!focus.drag) focus.drag = Drag{at, at.x};
  const diagrams::ZoomArea* area = session::zoom_area_at(drawing, focus.drag->start);
  if (area == nullptr) return false;
  focus.drag->moved |= std::abs(at.x - focus.drag->start.x) > least_drag;
  if (focus.drag->moved && at.x != focus.drag->x)
    pan(player, *area, at.x - std::exchange(focus.drag->x, at.x));
  return focus.drag->moved;
}

}  // namespace

const Hit* hit_under_cursor(const PanelContext& context, const Drawing& drawing) {
  std::optional<Point>& cursor = context.focus.cursor;
  const Hit* hit = session::hit_near(drawing, cursor.value_or(Point{}));
  if (hit == nullptr) return nullptr;
  if (const Point stroke = context.canvas.arrow_stroke(); stroke != Point{}) {
    const Hit* next = session::hit_beside(drawing, *hit, stroke);
    if (next == nullptr) context.canvas.scroll_by(stroke.y * hit->rect.height);
    if (next != nullptr) hit = next;
  }
  cursor = hit->rect.centre();
  return hit;
}

void act_on(const PanelContext& context, const Hit& hit) {
  if (std::string remark = click(context.workspace, hit); !remark.empty())
    context.focus.remark = std::move(remark);
}

void name_spots(Canvas& canvas, const std::string& name, const Drawing& drawing, Point origin) {
  for (const Hit& hit : drawing.hits) {
    if (!session::is_clickable(hit)) continue;
    canvas.name_spot(
        name + ": " + (session::is_source_line(hit) ? fmt::format("line {}", hit.line->line) : hit.tooltip),
        placed(hit.rect, origin));
  }
  for (const diagrams::ZoomArea& area : drawing.zoom_areas)
    canvas.name_spot("zoom: " + area.key, placed(area.rect, origin));
}

void show_drawing(const PanelContext& context, const std::string& name, const Drawing& drawing,
                  Point origin) {
  Canvas& canvas = context.canvas;
  session::Player& player = context.workspace.player;
  canvas.paint(drawing, origin);
  for (const diagrams::Shape& shape : marks_on(drawing, context.workspace, canvas.theme()))
    canvas.paint(shape, origin);
  if (const std::optional<float> progress = context.focus.motion; progress && !drawing.motions.empty()) {
    for (const diagrams::Shape& shape : moving_values(drawing, canvas.style(), *progress))
      canvas.paint(shape, origin);
    canvas.count_travellers(drawing.motions.size());
    canvas.redraw_in(1.0 / 60);
  }
  name_spots(canvas, name, drawing, origin);

  const Pointer pointer =
      canvas.region(name, {origin.x, origin.y, drawing.size.width, drawing.size.height}, Arrows::taken);
  const Point at{pointer.at.x - origin.x, pointer.at.y - origin.y};
  const Hit* hit = nullptr;
  if (pointer.hovering) hit = pointer.focused ? hit_under_cursor(context, drawing) : drawing.hit_at(at);
  if (pointer.hovering && session::zoom_area_at(drawing, at) != nullptr)
    ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
  zoom_and_pan(player, drawing, hit, context.focus.zoom, context.focus.pan);
  if (zoom_by_mouse(context, drawing, pointer, at) || hit == nullptr) return;

  const Rect rect = placed(hit->rect, origin);
  if (pointer.focused) canvas.paint(Box{rect.inset(-2, -2), {}, {canvas.theme().text, 3}, 7});
  canvas.tooltip(tooltip_of(player, *hit),
                 pointer.focused ? std::optional(Point{rect.x, rect.bottom() - 12}) : std::nullopt);
  context.workspace.hovering = session::spotlight_on(*hit);
  if (session::is_clickable(*hit)) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (pointer.clicked) context.focus.remark = press(context.workspace, drawing, *hit);
}

}  // namespace warpwalk::panels
