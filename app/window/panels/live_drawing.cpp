#include "app/window/panels/live_drawing.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <ranges>
#include <set>
#include <utility>

#include "app/session/clicks.hpp"
#include "app/session/zooming.hpp"
#include "visualizer/diagrams/severity_colour.hpp"
#include "visualizer/replay/coverage.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::panels {
namespace {

constexpr double zoom_a_notch = 1.5;
constexpr float least_drag = 5;

bool is_clickable(const Hit& hit) {
  return hit.block || hit.thread || hit.turn || hit.cell || hit.line || hit.step || hit.call;
}

// A line of text for each cost. Empty if it has none.
std::string cost_text(const findings::LineCost& cost, const Trace& trace) {
  std::string text;
  const auto add = [&](const char* what, const Cost& each, const char* unit) {
    if (each.actual == 0) return;
    text +=
        fmt::format("{}: {}, {}\n", what, replay::count_of(each.actual, unit),
                    each.actual > each.ideal ? fmt::format("where {} would do", fmt::group_digits(each.ideal))
                                             : "the fewest possible");
  };
  add("Shared memory", cost.shared_wavefronts, "pass");
  add("Global memory", cost.global_sectors, "sector");
  add("Atomics", cost.atomic_turns, "turn");
  if (cost.branches > 0)
    text += fmt::format("Branches: a warp diverges {} of {}\n", fmt::group_digits(cost.divergent_branches),
                        replay::count_of(cost.branches, "time"));
  if (text.empty()) return text;
  if (const std::string partial = replay::partial_cost_text(trace); !partial.empty()) text += partial + "\n";
  return text + "Costs are of the code as written. An optimised build may differ.";
}

std::string tooltip_of(const session::Player& player, const Hit& hit) {
  std::string text = hit.tooltip;
  const auto add = [&](const std::string& line) {
    text += (text.empty() || line.empty() ? "" : "\n") + line;
  };
  if (is_one_cell(player, hit)) add("Click: where did this value come from?");
  if (session::is_source_line(hit)) {
    const findings::LineCosts& costs = player.run()->report.costs;
    if (const auto cost = costs.find(*hit.line); cost != costs.end())
      add(cost_text(cost->second, player.run()->replay.trace()));
    add(session::call_at(*player.run(), *hit.line) ? "Click to see this call in the Timeline."
                                                   : fmt::format("Click to run to line {}.", hit.line->line));
  }
  return text;
}

diagrams::Spotlight spotlight_on(const Hit& hit) {
  diagrams::Spotlight spotlight;
  if (hit.cell) {
    spotlight.cells = {*hit.cell};
  } else if (hit.block && hit.thread) {
    spotlight.threads = {{*hit.block, *hit.thread}};
  } else if (hit.line) {
    spotlight.lines = {*hit.line};
    spotlight.call = hit.call;
  }
  return spotlight;
}

void paint_marks(const PanelContext& context, const Drawing& drawing, Point origin) {
  const session::Workspace& workspace = context.workspace;
  const session::Player& player = workspace.player;
  const diagrams::Theme& theme = context.canvas.theme();
  std::vector<diagrams::Shape> rings;
  const auto ring = [&](const diagrams::Spotlight& spotlight, diagrams::Stroke stroke) {
    std::ranges::move(light_up(drawing, player.run()->replay, player.launch(), spotlight, stroke),
                      std::back_inserter(rings));
  };
  if (const diagrams::Selection selection = player.selection(); selection.thread && !player.finding())
    ring({{{selection.block, *selection.thread}}}, {theme.accent, 1.5F});
  if (player.finding()) {
    const findings::Finding& finding = player.run()->report.findings.at(*player.finding());
    const Colour colour = severity_colour(theme, finding.severity());
    ring({finding.threads, {}, finding.places, {}, false}, {colour, 2});
    ring({.cells = finding.cells}, {colour, 1.5F});
    // The one that the message names.
    if (!finding.cells.empty()) ring({.cells = {finding.cells.front()}}, {colour, 3.5F});
  }
  if (const replay::Provenance* trail = workspace.origin.current()) {
    const auto ring_values = [&](std::span<const replay::HeldValue> values, diagrams::Stroke stroke) {
      diagrams::Spotlight spotlight;
      for (const replay::HeldValue& value : values) {
        if (player.view == ViewKind::tree) {
          spotlight.values.push_back({value.cell, value.step});
        } else {
          spotlight.cells.push_back(value.cell);
        }
      }
      ring(spotlight, stroke);
    };
    ring({.cells = trail->inputs}, {theme.accent, 2, diagrams::Dash::dashed});
    ring({.cells = trail->unwritten}, {theme.error, 2, diagrams::Dash::dashed});
    ring_values(trail->sources, {theme.accent, 2.5F});
    ring_values({&trail->value, 1}, {theme.text, 3});
  }
  ring(workspace.hovered, {theme.text, 2});
  for (const diagrams::Shape& shape : rings) context.canvas.paint(shape, origin);
  for (const diagrams::Shape& shape : badges_crossed(drawing, rings)) context.canvas.paint(shape, origin);
}

// The nearest hit in the direction of `stroke`, favouring those straight ahead. Null at the edge.
const Hit* hit_beside(const Drawing& drawing, const Hit& from, Point stroke) {
  const Hit* nearest = nullptr;
  float least = std::numeric_limits<float>::max();
  for (const Hit& hit : drawing.hits) {
    const Point offset{hit.rect.centre().x - from.rect.centre().x,
                       hit.rect.centre().y - from.rect.centre().y};
    const float ahead = (offset.x * stroke.x) + (offset.y * stroke.y);
    const float distance = ahead + (3 * std::abs((offset.x * stroke.y) - (offset.y * stroke.x)));
    if (ahead > 1 && distance < least && is_clickable(hit)) {
      least = distance;
      nearest = &hit;
    }
  }
  return nearest;
}

const diagrams::ZoomArea* zoom_area_at(const Drawing& drawing, Point at) {
  const auto found = std::ranges::find_if(
      drawing.zoom_areas, [&](const diagrams::ZoomArea& area) { return area.rect.contains(at); });
  return found == drawing.zoom_areas.end() ? nullptr : &*found;
}

void set_zoom(session::Player& player, const diagrams::ZoomArea& area, diagrams::Extent extent) {
  diagrams::Selection selection = player.selection();
  selection.zooms[area.key] = extent;
  player.select(selection);
}

void pan(session::Player& player, const diagrams::ZoomArea& area, float distance) {
  const diagrams::Selection selection = player.selection();
  const auto chosen = selection.zooms.find(area.key);
  set_zoom(player, area,
           session::panned(area, chosen == selection.zooms.end() ? area.shown : chosen->second, distance));
}

// Returns whether the press has become a drag, and so is no click.
bool zoom_by_mouse(const PanelContext& context, const Drawing& drawing, const Pointer& pointer, Point at) {
  session::Player& player = context.workspace.player;
  Focus& focus = context.focus;
  if (const diagrams::ZoomArea* area = zoom_area_at(drawing, at); area != nullptr && pointer.wheel != 0)
    set_zoom(player, *area, session::zoomed(*area, std::pow(zoom_a_notch, pointer.wheel), at.x));
  if (!pointer.holding) return false;
  if (!focus.drag) focus.drag = Drag{at, at.x};
  const diagrams::ZoomArea* area = zoom_area_at(drawing, focus.drag->start);
  if (area == nullptr) return false;
  focus.drag->moved |= std::abs(at.x - focus.drag->start.x) > least_drag;
  if (focus.drag->moved && at.x != focus.drag->x)
    pan(player, *area, at.x - std::exchange(focus.drag->x, at.x));
  return focus.drag->moved;
}

// In the area of the chosen hit, or else in the last area of every key.
void zoom_by_keys(const PanelContext& context, const Drawing& drawing, const Hit* hit) {
  const Focus& focus = context.focus;
  const diagrams::ZoomArea* only = hit != nullptr ? zoom_area_at(drawing, hit->rect.centre()) : nullptr;
  std::set<std::string> done;
  for (const diagrams::ZoomArea& area : std::views::reverse(drawing.zoom_areas)) {
    if ((only != nullptr && only != &area) || !done.insert(area.key).second) continue;
    if (const double factor = std::pow(2, focus.zoom); focus.zoom != 0) {
      set_zoom(context.workspace.player, area,
               only != nullptr ? session::zoomed(area, factor, hit->rect.centre().x)
                               : session::zoomed_on_focus(area, factor));
    }
    if (focus.pan != 0)
      pan(context.workspace.player, area, -static_cast<float>(focus.pan) * area.rect.width / 2);
  }
}

}  // namespace

const Hit* hit_under_cursor(const PanelContext& context, const Drawing& drawing) {
  std::optional<Point>& cursor = context.focus.cursor;
  const Point at = cursor.value_or(Point{});
  const auto distance = [&](const Hit& hit) {
    return is_clickable(hit) ? std::hypot(hit.rect.centre().x - at.x, hit.rect.centre().y - at.y)
                             : std::numeric_limits<float>::max();
  };
  const auto nearest = std::ranges::min_element(drawing.hits, {}, distance);
  if (nearest == drawing.hits.end()) return nullptr;
  const Hit* hit = &*nearest;
  if (const Point stroke = context.canvas.arrow_stroke(); stroke != Point{}) {
    const Hit* next = hit_beside(drawing, *hit, stroke);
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
    if (!is_clickable(hit)) continue;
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
  paint_marks(context, drawing, origin);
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
  if (pointer.hovering && zoom_area_at(drawing, at) != nullptr) ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
  zoom_by_keys(context, drawing, hit);
  if (zoom_by_mouse(context, drawing, pointer, at) || hit == nullptr) return;

  const Rect rect = placed(hit->rect, origin);
  if (pointer.focused) canvas.paint(Box{rect.inset(-2, -2), {}, {canvas.theme().text, 3}, 7});
  canvas.tooltip(tooltip_of(player, *hit),
                 pointer.focused ? std::optional(Point{rect.x, rect.bottom() - 12}) : std::nullopt);
  context.workspace.hovering = spotlight_on(*hit);
  if (is_clickable(*hit)) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (!pointer.clicked) return;
  const diagrams::ZoomArea* area = zoom_area_at(drawing, hit->rect.centre());
  if (area != nullptr && hit->cell && !hit->turn && !is_one_cell(player, *hit)) {
    set_zoom(player, *area, session::zoomed(*area, 8, hit->rect.centre().x));
  } else {
    act_on(context, *hit);
  }
}

}  // namespace warpwalk::panels
