#include "visualizer/diagrams/overlays.hpp"

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::diagrams {
namespace {

bool overlap(const replay::Replay& replay, std::uint32_t launch, const CellRef& a, const CellRef& b) {
  if (a.address >= b.address + b.size || b.address >= a.address + a.size) return false;
  const Array* array = find_array(replay.trace(), replay.launch(launch), a.address);
  if (array != nullptr && array->space == Space::local) return a.owner == b.owner;
  return array == nullptr || array->space != Space::shared || a.owner.block == b.owner.block;
}

bool shows_value(const replay::Replay& replay, std::uint32_t launch, const Hit& hit, const CellValue& value) {
  if (!overlap(replay, launch, value.cell, *hit.cell)) return false;
  const auto writer = [&](std::uint32_t step) {
    return cell_at(replay, step, value.cell.owner.block, value.cell.address, value.cell.size)
        .value_or(replay::Cell{})
        .writer;
  };
  return !hit.step || writer(*hit.step) == writer(value.step);
}

bool encloses(const Rect& outer, const Rect& inner) {
  return outer.inset(-1, -1).contains({inner.x, inner.y}) &&
         outer.inset(-1, -1).contains({inner.right(), inner.bottom()});
}

}  // namespace

std::vector<Shape> light_up(const Drawing& drawing, const replay::Replay& replay, std::uint32_t launch,
                            const Spotlight& spotlight, Stroke ring) {
  // A finding may have thousands of cells, and a view thousands of hits.
  std::vector<CellRef> cells = spotlight.cells;
  std::ranges::sort(cells);
  Address widest = 0;
  for (const CellRef& cell : cells) widest = std::max<Address>(widest, cell.size);
  const auto is_lit_cell = [&](const Hit& hit) {
    const CellRef& shown = *hit.cell;
    const auto from = [&](Address address) {
      return std::ranges::lower_bound(cells, address, {}, &CellRef::address);
    };
    return std::any_of(from(shown.address - std::min(widest, shown.address)),
                       from(shown.address + shown.size),
                       [&](const CellRef& cell) { return overlap(replay, launch, cell, shown); }) ||
           std::ranges::any_of(spotlight.values, [&](const CellValue& value) {
             return shows_value(replay, launch, hit, value);
           });
  };

  std::vector<Shape> rings;
  for (const Hit& hit : drawing.hits) {
    const bool is_thread =
        hit.block && hit.thread && (spotlight.with_touched_cells || !hit.cell) &&
        std::ranges::count(spotlight.threads, replay::ThreadId{*hit.block, *hit.thread}) != 0;
    const bool is_line = hit.line && std::ranges::count(spotlight.lines, *hit.line) != 0;
    if (!is_thread && !is_line && !(hit.cell && is_lit_cell(hit))) continue;
    const auto holds_it = [&](const Shape& other) { return encloses(std::get<Box>(other).rect, hit.rect); };
    // Outside, so that a cell's own outline still shows. A line of source fills its frame.
    const Rect rect = hit.rect.inset(is_line ? 0 : -3, hit.cell ? -3 : 0);
    if (std::ranges::none_of(rings, holds_it))
      rings.emplace_back(Box{rect, {}, ring, hit.cell ? 8.0F : 6.0F});
  }
  return rings;
}

std::vector<Shape> badges_crossed(const Drawing& drawing, std::span<const Shape> rings) {
  std::vector<Shape> badges;
  for (std::size_t k = 0; k + 1 < drawing.shapes.size() && !rings.empty(); ++k) {
    const auto* pill = std::get_if<Box>(&drawing.shapes[k]);
    if (pill == nullptr || pill->rect.height != badge_height ||
        !std::holds_alternative<Text>(drawing.shapes[k + 1]))
      continue;
    const auto crosses = [&](const Shape& ring) { return std::get<Box>(ring).rect.overlaps(pill->rect); };
    if (std::ranges::any_of(rings, crosses)) badges.insert(badges.end(), {*pill, drawing.shapes[k + 1]});
  }
  return badges;
}

std::vector<Shape> moving_values(const Drawing& drawing, const Style& style, float progress) {
  const float t = progress * progress * (3 - (2 * progress));
  const float u = 1 - t;
  const auto along = [&](float a, float b, float c, float d) {
    return (u * u * u * a) + (3 * u * u * t * b) + (3 * u * t * t * c) + (t * t * t * d);
  };
  std::vector<Shape> shapes;
  for (const auto& [path, value] : drawing.motions) {
    const Point at{along(path.from.x, path.from_control.x, path.to_control.x, path.to.x),
                   along(path.from.y, path.from_control.y, path.to_control.y, path.to.y)};
    const Colour colour = path.stroke.colour;
    const float height = value.empty() ? 8 : 22;
    const float width = std::max(height, value.empty() ? 0 : style.fonts.width(value, font::index) + 12);
    shapes.emplace_back(
        Box{{at.x - (width / 2), at.y - (height / 2), width, height}, colour, {}, height / 2});
    if (!value.empty())
      shapes.emplace_back(Text{at, value, font::index, style.theme.ink_on(colour), Align::centre});
  }
  return shapes;
}

}  // namespace warpwalk::diagrams
