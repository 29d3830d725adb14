#include "app/session/pointing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <ranges>
#include <set>

#include "app/session/clicks.hpp"
#include "app/session/zooming.hpp"
#include "visualizer/diagrams/severity_colour.hpp"
#include "visualizer/findings/optimised_costs.hpp"
#include "visualizer/replay/coverage.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::session {

using diagrams::Drawing;
using diagrams::Hit;
using diagrams::Point;

namespace {

// A line of text for each cost. Empty if it has none.
std::string cost_text(const findings::LineCost& cost, const Trace& trace, const std::string& basis) {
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
  return text + basis;
}

}  // namespace

bool is_clickable(const Hit& hit) {
  return hit.block || hit.thread || hit.turn || hit.cell || hit.line || hit.step || hit.call;
}

std::string tooltip_of(const Player& player, const Hit& hit) {
  std::string text = hit.tooltip;
  const auto add = [&](const std::string& line) {
    text += (text.empty() || line.empty() ? "" : "\n") + line;
  };
  if (is_one_cell(player, hit)) add("Click: where did this value come from?");
  if (is_source_line(hit)) {
    const findings::ShownCosts costs = shown_costs(player.run()->replay.trace(), player.run()->report);
    if (const auto cost = costs.lines.find(*hit.line); cost != costs.lines.end())
      add(cost_text(cost->second, player.run()->replay.trace(), costs.basis()));
    add(call_at(*player.run(), *hit.line) ? "Click to see this call in the Timeline."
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

std::vector<diagrams::Shape> marks_on(const Drawing& drawing, const Workspace& workspace,
                                      const diagrams::Theme& theme) {
  const Player& player = workspace.player;
  std::vector<diagrams::Shape> rings;
  const auto ring = [&](const diagrams::Spotlight& spotlight, diagrams::Stroke stroke) {
    std::ranges::move(light_up(drawing, player.run()->replay, player.launch(), spotlight, stroke),
                      std::back_inserter(rings));
  };
  if (const diagrams::Selection selection = player.selection(); selection.thread && !player.finding())
    ring({{{selection.block, *selection.thread}}}, {theme.accent, 1.5F});
  if (player.finding()) {
    const findings::Finding& finding = player.run()->report.findings.at(*player.finding());
    const diagrams::Colour colour = severity_colour(theme, finding.severity());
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
  std::ranges::move(badges_crossed(drawing, rings), std::back_inserter(rings));
  return rings;
}

const Hit* hit_near(const Drawing& drawing, Point at) {
  const auto distance = [&](const Hit& hit) {
    return is_clickable(hit) ? std::hypot(hit.rect.centre().x - at.x, hit.rect.centre().y - at.y)
                             : std::numeric_limits<float>::max();
  };
  const auto nearest = std::ranges::min_element(drawing.hits, {}, distance);
  return nearest == drawing.hits.end() ? nullptr : &*nearest;
}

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

std::string press(Workspace& workspace, const Drawing& drawing, const Hit& hit) {
  const diagrams::ZoomArea* area = zoom_area_at(drawing, hit.rect.centre());
  if (area == nullptr || !hit.cell || hit.turn || is_one_cell(workspace.player, hit))
    return click(workspace, hit);
  set_zoom(workspace.player, *area, zoomed(*area, 8, hit.rect.centre().x));
  return "";
}

const diagrams::ZoomArea* zoom_area_at(const Drawing& drawing, Point at) {
  const auto found = std::ranges::find_if(
      drawing.zoom_areas, [&](const diagrams::ZoomArea& area) { return area.rect.contains(at); });
  return found == drawing.zoom_areas.end() ? nullptr : &*found;
}

void set_zoom(Player& player, const diagrams::ZoomArea& area, diagrams::Extent extent) {
  diagrams::Selection selection = player.selection();
  selection.zooms[area.key] = extent;
  player.select(selection);
}

void pan(Player& player, const diagrams::ZoomArea& area, float distance) {
  const diagrams::Selection selection = player.selection();
  const auto chosen = selection.zooms.find(area.key);
  set_zoom(player, area,
           panned(area, chosen == selection.zooms.end() ? area.shown : chosen->second, distance));
}

void zoom_and_pan(Player& player, const Drawing& drawing, const Hit* hit, int zooms, int pans) {
  const diagrams::ZoomArea* only = hit != nullptr ? zoom_area_at(drawing, hit->rect.centre()) : nullptr;
  std::set<std::string> done;
  for (const diagrams::ZoomArea& area : std::views::reverse(drawing.zoom_areas)) {
    if ((only != nullptr && only != &area) || !done.insert(area.key).second) continue;
    if (const double factor = std::pow(2, zooms); zooms != 0) {
      set_zoom(player, area,
               only != nullptr ? zoomed(area, factor, hit->rect.centre().x) : zoomed_on_focus(area, factor));
    }
    if (pans != 0) pan(player, area, -static_cast<float>(pans) * area.rect.width / 2);
  }
}

}  // namespace warpwalk::session
