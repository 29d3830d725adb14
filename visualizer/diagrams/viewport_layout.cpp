#include <algorithm>
#include <cmath>

#include "visualizer/diagrams/viewport.hpp"

namespace warpwalk::diagrams {
namespace {

// Each tile costs a tooltip and a look-up, so their number is bounded on any screen.
constexpr std::uint64_t most_things = 2304;
constexpr std::uint64_t most_folds = 512;
constexpr std::uint64_t most_layers = 32;
constexpr float least_fold = 12;
constexpr float least_flat_fold = 7;
constexpr float layer_gap = 10;
constexpr float largest_overview = 110;
constexpr float widest_shape = 1.6F;  // Of one thing: its width over its height.

float times(std::uint64_t count, float pitch) { return static_cast<float>(count) * pitch; }

std::uint64_t fitting(float length, float pitch, std::uint64_t most) {
  return std::clamp<std::uint64_t>(static_cast<std::uint64_t>(std::max((length + 0.01F) / pitch, 0.0F)), 1,
                                   most);
}

class Arranger {
 public:
  Arranger(const Viewport& viewport, const Style& style, const Selection& selection, Rect room)
      : viewport_(viewport), space_(viewport.space), selection_(selection), room_(room) {
    const auto margin = [&](const Labeller& label, std::uint64_t last) {
      return label ? std::ceil(std::max(style.fonts.width(label(0), font::note),
                                        style.fonts.width(label(last), font::note))) +
                         8
                   : 0;
    };
    blank_.left = margin(viewport.row_label, space_.height - 1);
    blank_.right = margin(viewport.row_note, space_.count() - space_.width);
    blank_.top =
        (viewport.column_label ? viewport_ticks_height : 0) + (space_.layers > 1 ? viewport_layer_height : 0);
    const std::uint64_t anchor = anchor_of(selection, viewport.key, viewport.focus);
    const bool zoomed = selection.zooms.contains(viewport.key);
    blank_.rows_key = zoomed ? viewport.key + " from " + std::to_string(anchor) : viewport.key;
    anchor_ = space_.at(std::min(anchor_of(selection, blank_.rows_key, anchor), space_.count() - 1));
  }

  [[nodiscard]] ViewportLayout arrange() const {
    ViewportLayout part = with_overview();
    const std::optional<Extent> zoom = zoom_of(selection_, viewport_.key, part.total);
    if (std::optional<ViewportLayout> all = whole(); all && (!zoom || zoom->count >= part.total)) {
      all->total = part.total;
      all->shown = {0, part.total};
      return *all;
    }
    if (zoom) {
      zoom_to(*zoom, part);
    } else {
      turn_to_anchor(part);
    }
    return part;
  }

 private:
  [[nodiscard]] Size inside(Size area) const {
    return {std::max(area.width - blank_.left - blank_.right, 1.0F),
            std::max(area.height - blank_.top, 1.0F)};
  }

  [[nodiscard]] bool is_readable(Size pitch) const {
    return pitch.width >= viewport_.readable.width && pitch.height >= viewport_.readable.height;
  }

  // No larger than need be, and not far from square.
  [[nodiscard]] Size trimmed(Size pitch) const {
    const Size least = is_readable(pitch) ? viewport_.readable : Size{};
    return {
        std::min({pitch.width,
                  std::max(std::min(viewport_.largest.width, pitch.height * widest_shape), least.width)}),
        std::min({pitch.height, std::max(std::min(viewport_.largest.height, pitch.width), least.height)})};
  }

  [[nodiscard]] std::optional<ViewportLayout> whole() const {
    if (space_.count() > most_things || space_.layers > most_layers) return std::nullopt;
    std::optional<ViewportLayout> best;
    const auto merit = [&](Size pitch) { return std::pair(is_readable(pitch), pitch.width * pitch.height); };
    for (std::uint64_t across = space_.layers; across > 0; --across) {
      const std::uint64_t down = divide_up(space_.layers, across);
      const Size each = inside({((room_.width + layer_gap) / static_cast<float>(across)) - layer_gap,
                                room_.height / static_cast<float>(down)});
      const Size pitch = trimmed(
          {each.width / static_cast<float>(space_.width), each.height / static_cast<float>(space_.height)});
      const bool usable =
          is_readable(pitch) || (!space_.is_flat() && std::min(pitch.width, pitch.height) >= viewport_.least);
      if (!usable || (best && merit(pitch) <= merit(best->pitch))) continue;
      best = blank_;
      best->columns = {0, space_.width};
      best->rows = {0, space_.height};
      best->layers = {0, space_.layers};
      best->pitch = pitch;
      best->across = across;
      best->area = room_;
      best->area.height = times(down, blank_.top + times(space_.height, pitch.height));
    }
    return best;
  }

  [[nodiscard]] ViewportLayout with_overview() const {
    ViewportLayout layout = blank_;
    layout.layers = {anchor_.z, anchor_.z + 1};
    layout.area = room_;
    const auto width = static_cast<float>(space_.width);
    const auto height = static_cast<float>(space_.height);
    const auto small = [&](Size room) {
      const float scale = std::min(room.width / width, room.height / height);
      return Size{std::max(width * scale, 14.0F), std::max(height * scale, 14.0F)};
    };
    if (space_.height == 1) {
      layout.overview = layout.area.cut_top(overview_height);
    } else if (room_.width >= room_.height) {
      const Size size = small({std::min(room_.width / 5, largest_overview),
                               std::min(room_.height - blank_.top, largest_overview)});
      layout.overview = {layout.area.cut_right(size.width + 8).x + 8, room_.y + blank_.top, size.width,
                         size.height};
    } else {
      const Size size =
          small({std::min(room_.width, largest_overview), std::min(room_.height / 4, largest_overview)});
      layout.overview = {room_.x, layout.area.cut_bottom(size.height + 4).y + 4, size.width, size.height};
    }
    const Size tiles = inside(layout.area.size());
    layout.total = static_cast<double>(space_.width);
    if (space_.height > 1)
      layout.total = std::max<double>(layout.total, std::ceil(height * tiles.width / tiles.height));
    return layout;
  }

  void turn_to_anchor(ViewportLayout& layout) const {
    const Size tiles = inside(layout.area.size());
    const std::uint64_t columns = fitting(tiles.width, viewport_.readable.width, space_.width);
    const std::uint64_t rows = fitting(tiles.height, viewport_.readable.height, space_.height);
    layout.pitch =
        trimmed({tiles.width / static_cast<float>(columns), tiles.height / static_cast<float>(rows)});
    layout.columns = page_around(anchor_.x, columns, space_.width);
    layout.rows = page_around(anchor_.y, rows, space_.height);
    layout.shown = {static_cast<double>(layout.columns.first), static_cast<double>(columns)};
    layout.area.height = blank_.top + times(rows, layout.pitch.height);
  }

  void zoom_to(Extent zoom, ViewportLayout& layout) const {
    const Size tiles = inside(layout.area.size());
    zoom.first = std::max(std::min(zoom.first, static_cast<double>(space_.width) - zoom.count), 0.0);
    layout.shown = zoom;
    for (std::uint64_t& side = layout.side;; side *= 2) {
      const Interval columns = tiles_for(zoom, side, space_.width);
      const std::uint64_t all_rows = divide_up(space_.height, side);
      const float width =
          tiles.width /
          std::max(static_cast<float>(std::ceil((zoom.count / static_cast<double>(side)) - 1e-6)), 1.0F);
      float height = std::min(width, std::max(viewport_.readable.height,
                                              width * viewport_.largest.height / viewport_.largest.width));
      if (side > 1) height = width;
      if (space_.height == 1) height = viewport_.largest.height;
      height = std::min(height, tiles.height / static_cast<float>(zoom.count >= layout.total ? all_rows : 1));
      const std::uint64_t rows = fitting(tiles.height, height, all_rows);

      const float folded = space_.height == 1 ? least_flat_fold : least_fold;
      const bool fits = width >= (side == 1 ? viewport_.least : folded) &&
                        columns.size() * rows <= (side == 1 ? most_things : most_folds);
      if (!fits && static_cast<double>(side) < zoom.count) continue;
      const std::uint64_t middle = anchor_.y / side;
      const std::uint64_t first = std::min(middle - std::min(middle, rows / 2), all_rows - rows);
      layout.columns = {columns.first * side, std::min(columns.end * side, space_.width)};
      layout.rows = {first * side, std::min((first + rows) * side, space_.height)};
      layout.pitch = {width, height};
      if (space_.height == 1) layout.area.height = blank_.top + height;
      return;
    }
  }

  const Viewport& viewport_;
  const IndexSpace& space_;
  const Selection& selection_;
  Rect room_;
  ViewportLayout blank_;  // With the margins alone.
  Patch anchor_;
};

}  // namespace

Size ViewportLayout::tiles_size() const {
  return {times(divide_up(columns.size(), side), pitch.width),
          times(divide_up(rows.size(), side), pitch.height)};
}

Rect ViewportLayout::tiles_of(std::uint64_t layer) const {
  const Size size = tiles_size();
  const std::uint64_t place = layer - layers.first;
  return {area.x + left + times(place % across, left + size.width + right + layer_gap),
          area.y + top + times(place / across, top + size.height), size.width, size.height};
}

ViewportLayout lay_out_viewport(const Viewport& viewport, const Style& style, const Selection& selection,
                                Rect room) {
  return Arranger(viewport, style, selection, room).arrange();
}

}  // namespace warpwalk::diagrams
