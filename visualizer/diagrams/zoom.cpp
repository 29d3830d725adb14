#include "visualizer/diagrams/zoom.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr std::uint64_t most_bar_tiles = 64;
constexpr std::uint64_t most_map_tiles = 16;  // Each way.
constexpr float least_frame_side = 5;

Extent within(Extent extent, double total) {
  const double count = std::isfinite(extent.count) ? std::max(std::min(extent.count, total), 1.0) : total;
  return {std::isfinite(extent.first) ? std::max(std::min(extent.first, total - count), 0.0) : 0, count};
}

// Where some of `total` things lie along a length, as start and size.
std::pair<float, float> stretch(Interval part, std::uint64_t total, float length, float least = 0) {
  const double scale = length / static_cast<double>(total);
  const float size =
      std::min(std::max(static_cast<float>(static_cast<double>(part.size()) * scale), least), length);
  return {std::min(static_cast<float>(static_cast<double>(part.first) * scale), length - size), size};
}

}  // namespace

std::optional<Extent> zoom_of(const Selection& selection, const std::string& key, double total) {
  const auto found = selection.zooms.find(key);
  return found == selection.zooms.end() ? std::nullopt : std::optional(within(found->second, total));
}

std::uint64_t anchor_of(const Selection& selection, const std::string& key, std::uint64_t focus) {
  const auto turned = selection.pages.find(key);
  return turned == selection.pages.end() ? focus : turned->second;
}

void add_stepper(Drawing& drawing, const Style& style, Rect& room, Interval shown, std::uint64_t total,
                 std::string_view noun, const std::function<PageTurn(std::uint64_t)>& go) {
  const std::uint64_t number = shown.first > 0 ? 1 : 0;
  const std::size_t first_hit = drawing.hits.size();
  add_pager(drawing, style, room,
            {"", number, number + (shown.end < total ? 2 : 1), shown.first, shown.end, total}, noun);
  for (Hit& button : std::span(drawing.hits).subspan(first_hit))
    button.turn = go(button.turn->page > number ? shown.end : shown.first - 1);
}

Interval page_around(std::uint64_t index, std::uint64_t size, std::uint64_t total) {
  const std::uint64_t first = std::min(index, std::max<std::uint64_t>(total, 1) - 1) / size * size;
  return {first, std::min(first + size, total)};
}

Interval tiles_for(Extent extent, std::uint64_t side, std::uint64_t things) {
  const std::uint64_t all = divide_up(things, side);
  const auto size = static_cast<double>(side);
  const auto count =
      std::clamp<std::uint64_t>(static_cast<std::uint64_t>(std::ceil((extent.count / size) - 1e-6)), 1, all);
  const bool at_end = extent.first + extent.count + 1e-6 >= static_cast<double>(things);
  const std::uint64_t first =
      at_end ? all - count
             : std::min(static_cast<std::uint64_t>(std::round(extent.first / size)), all - count);
  return {first, first + count};
}

void add_fold(Drawing& drawing, const Theme& theme, Rect rect, const Fold& fold) {
  const float least = std::min(rect.width, rect.height);
  const float radius = std::min(least / 6, 3.0F);
  if (least < 4 || rect.height < 11) {
    // Too small for a bar or an outline, so strength tells.
    const float strength = fold.filled > 0 ? 0.65F + (0.35F * fold.filled) : (fold.outlined ? 0.4F : 0);
    drawing.add(Box{rect, mix(fold.ground, theme.accent, strength)});
    return;
  }
  drawing.add(Box{rect, fold.ground, fold.outlined ? Stroke{theme.accent, 1.5F} : Stroke{}, radius});
  if (fold.filled > 0)
    drawing.add(Box{rect.cut_bottom(std::max(rect.height * fold.filled, 3.0F)), theme.accent, {}, radius});
}

TiledFlags tile_flags(const FindingFlags& flags, const IndexSpace& space, std::uint64_t side,
                      Interval columns, Interval rows, Interval layers) {
  TiledFlags tiled;
  for (const FindingFlag& flag : flags) {
    const Patch at = space.at(flag.index);
    if (!columns.holds(at.x) || !rows.holds(at.y) || !layers.holds(at.z)) {
      tiled.hidden.push_back(flag);
      continue;
    }
    const FindingFlag tile{space.index({at.x / side * side, at.y / side * side, at.z}), flag.kind,
                           flag.outside && side == 1};
    if (tiled.tiles.empty() || tiled.tiles.back() != tile) tiled.tiles.push_back(tile);
  }
  tiled.tiles = sorted_flags(std::move(tiled.tiles));
  return tiled;
}

void add_overview(Drawing& drawing, const Theme& theme, Rect room, const Overview& overview,
                  const FindingFlags& flags) {
  const IndexSpace& space = overview.space;
  const Rect map = room.inset(1, 3);
  const auto rect_of = [&](Interval columns, Interval rows, float least = 0) {
    const auto [x, width] = stretch(columns, space.width, map.width, least);
    const auto [y, height] = stretch(rows, space.height, map.height, least);
    return Rect{map.x + x, map.y + y, width, height};
  };
  const std::uint64_t side = std::bit_ceil(
      divide_up(std::max(space.width, space.height), space.height == 1 ? most_bar_tiles : most_map_tiles));
  drawing.add(Box{map.inset(-0.5F, -0.5F), {}, {theme.outline}});
  for (Patch patch{0, 0, overview.layer, side}; patch.y < space.height; patch.y += side) {
    for (patch.x = 0; patch.x < space.width; patch.x += side) {
      const Interval columns = space.columns(patch);
      const Interval rows = space.rows(patch);
      const Rect rect = rect_of(columns, rows);
      add_fold(drawing, theme, rect, overview.fold(patch));
      const std::uint64_t middle =
          space.index({patch.x + (columns.size() / 2), patch.y + (rows.size() / 2), patch.z});
      drawing.hits.push_back({.rect = rect.inset(0, space.height == 1 ? -3 : 0),
                              .tooltip = "Go to " + overview.name(middle),
                              .turn = overview.go(middle)});
    }
  }
  drawing.add(Box{
      rect_of(overview.columns, overview.rows, least_frame_side).inset(0, -2), {}, {theme.text, 1.5F}, 2});

  const Interval layer{overview.layer, overview.layer + 1};
  std::uint64_t previous = space.count();
  for (const FindingFlag& flag :
       tile_flags(flags, space, side, {0, space.width}, {0, space.height}, layer).tiles) {
    if (std::exchange(previous, flag.index) == flag.index) continue;
    Patch patch = space.at(flag.index);
    patch.side = side;
    add_flag(drawing, theme, rect_of(space.columns(patch), space.rows(patch)), flag.kind);
  }
}

}  // namespace warpwalk::diagrams
