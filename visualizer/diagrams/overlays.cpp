#include "visualizer/diagrams/overlays.hpp"

#include <algorithm>

namespace warpwalk {
namespace {

bool overlap(const Replay& replay, std::uint32_t launch, const CellRef& a, const CellRef& b) {
  if (a.address >= b.address + b.size || b.address >= a.address + a.size) return false;
  const Array* array = find_array(replay.trace(), replay.launch(launch), a.address);
  if (array != nullptr && array->space == Space::local) return a.owner == b.owner;
  return array == nullptr || array->space != Space::shared || a.owner.block == b.owner.block;
}

}  // namespace

std::vector<Shape> light_up(const Drawing& drawing, const Replay& replay, std::uint32_t launch,
                            const Spotlight& spotlight, Stroke ring) {
  std::vector<Shape> rings;
  for (const Hit& hit : drawing.hits) {
    const bool is_thread = hit.block && hit.thread &&
                           std::ranges::count(spotlight.threads, ThreadId{*hit.block, *hit.thread}) != 0;
    const bool is_cell = hit.cell && std::ranges::any_of(spotlight.cells, [&](const CellRef& cell) {
                           return overlap(replay, launch, cell, *hit.cell);
                         });
    const bool is_line = hit.line && std::ranges::count(spotlight.lines, *hit.line) != 0;
    if (is_thread || is_cell || is_line) rings.emplace_back(Box{hit.rect, {}, ring, 6});
  }
  return rings;
}

std::vector<Shape> travellers(const Drawing& drawing, const Style& style, float progress) {
  const float t = progress * progress * (3 - (2 * progress));
  const float u = 1 - t;
  const auto along = [&](float a, float b, float c, float d) {
    return (u * u * u * a) + (3 * u * u * t * b) + (3 * u * t * t * c) + (t * t * t * d);
  };
  std::vector<Shape> shapes;
  for (const auto& [path, value] : drawing.journeys) {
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

}  // namespace warpwalk
