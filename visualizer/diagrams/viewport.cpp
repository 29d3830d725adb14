#include "visualizer/diagrams/viewport.hpp"

#include <algorithm>
#include <utility>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/view_parts.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float viewport_label_height = 13;
constexpr float least_heading_with_pager = 330;
constexpr float least_title_with_pager = 64;

class ViewportPainter {
 public:
  ViewportPainter(Drawing& drawing, const Style& style, const Viewport& viewport,
                  const ViewportLayout& layout)
      : drawing_(drawing),
        style_(style),
        viewport_(viewport),
        layout_(layout),
        flags_(tile_flags(viewport.flags, space_, layout.side, layout.columns, layout.rows, layout.layers)) {}

  void paint(Rect& heading) {
    for (std::uint64_t layer = layout_.layers.first; layer < layout_.layers.end; ++layer) {
      if (space_.layers > 1) add_layer_title(layer);
      if (viewport_.column_label) add_column_labels(layout_.tiles_of(layer));
      if (viewport_.row_label) add_row_labels(layer);
      add_tiles(layer);
    }
    const auto go = [this](std::uint64_t index) { return PageTurn{viewport_.key, index}; };
    if (layout_.overview) {
      add_overview(
          drawing_, theme_, *layout_.overview,
          {space_, layout_.columns, layout_.rows, layout_.layers.first, viewport_.fold, viewport_.name, go},
          viewport_.flags);
      const bool is_row = space_.height == 1;
      if (heading.width >= least_heading_with_pager)
        add_pager_along(is_row ? &Patch::x : &Patch::y, heading, is_row ? layout_.columns : layout_.rows,
                        is_row ? space_.width : space_.height, viewport_.noun);
    }
    add_hidden_flags(drawing_, style_, heading, flags_.hidden, go);
    add_zoom_area();
  }

 private:
  void add_zoom_area() {
    const bool at_its_best = !layout_.overview &&
                             layout_.pitch.height >= std::min(viewport_.largest.height, 28.0F) &&
                             layout_.pitch.width >= std::max(viewport_.readable.width, 28.0F);
    if (at_its_best) return;
    Rect rect = layout_.area;
    rect.cut_left(layout_.left);
    rect.cut_right(layout_.right);
    drawing_.zoom_areas.push_back(
        {rect, viewport_.key, layout_.shown, layout_.total, 1, space_.at(viewport_.focus).x});
  }

  // It moves what is in sight along one axis.
  void add_pager_along(std::uint64_t Patch::* axis, Rect& room, Interval shown, std::uint64_t total,
                       std::string_view noun) {
    add_stepper(drawing_, style_, room, shown, total, noun, [&](std::uint64_t next) {
      Patch to{layout_.columns.first + (layout_.columns.size() / 2),
               layout_.rows.first + (layout_.rows.size() / 2), layout_.layers.first};
      to.*axis = next;
      return PageTurn{axis == &Patch::x ? viewport_.key : layout_.rows_key, space_.index(to)};
    });
  }

  void add_layer_title(std::uint64_t layer) {
    const Rect tiles = layout_.tiles_of(layer);
    Rect room{tiles.x - layout_.left, tiles.y - layout_.top, layout_.left + tiles.width,
              viewport_layer_height};
    if (layout_.layers.size() == 1)
      room.width = std::clamp(layout_.area.width, least_title_with_pager, 230.0F);
    room.cut_left(add_label(drawing_, style_,
                            {room.x, room.y, room.width - (layout_.layers.size() == 1 ? 58 : 0), room.height},
                            viewport_.layer_label(layer), font::badge, theme_.text));
    if (layout_.layers.size() == 1) add_pager_along(&Patch::z, room, layout_.layers, space_.layers, "");
  }

  void add_column_labels(Rect tiles) {
    const auto width_of = [&](std::uint64_t x) {
      return style_.fonts.width(viewport_.column_label(x), font::note);
    };
    const float needed = std::max(width_of(layout_.columns.first), width_of(layout_.columns.end - 1)) + 6;
    const std::uint64_t every = things_spanning(needed, layout_.pitch.width) * layout_.side;
    for (std::uint64_t x = divide_up(layout_.columns.first, every) * every; x < layout_.columns.end;
         x += every) {
      const std::uint64_t place = (x - layout_.columns.first) / layout_.side;
      // A tile's label names its first column, so it stands at the tile's left edge.
      const bool centred = layout_.side == 1;
      const Text text{{tiles.x + ((static_cast<float>(place) + (centred ? 0.5F : 0)) * layout_.pitch.width),
                       tiles.y - (viewport_ticks_height / 2)},
                      viewport_.column_label(x),
                      font::note,
                      theme_.muted,
                      centred ? Align::centre : Align::left};
      const Rect bounds = style_.fonts.bounds(text);
      if (bounds.x >= tiles.x - layout_.left &&
          bounds.right() <= std::min(tiles.right() + 4, layout_.area.right()))
        drawing_.add(text);
    }
  }

  void add_row_labels(std::uint64_t layer) {
    const Rect tiles = layout_.tiles_of(layer);
    const std::uint64_t every = things_spanning(viewport_label_height, layout_.pitch.height) * layout_.side;
    std::string noted;
    for (std::uint64_t y = divide_up(layout_.rows.first, every) * every; y < layout_.rows.end; y += every) {
      const std::uint64_t place = (y - layout_.rows.first) / layout_.side;
      const float top = tiles.y + (static_cast<float>(place) * layout_.pitch.height);
      const float height =
          layout_.side == 1 ? std::max(layout_.pitch.height, viewport_label_height) : viewport_label_height;
      if (top + height > tiles.bottom() + 0.5F) break;
      add_label(drawing_, style_, {tiles.x - layout_.left, top, layout_.left - 5, height},
                viewport_.row_label(y), font::note, theme_.muted, Align::right);
      if (!viewport_.row_note) continue;
      const std::string note = viewport_.row_note(space_.index({0, y, layer}));
      if (std::exchange(noted, note) != note)
        add_label(drawing_, style_, {tiles.right() + 5, top, layout_.right - 5, height}, note, font::note,
                  theme_.muted);
    }
  }

  void add_tiles(std::uint64_t layer) {
    const Rect tiles = layout_.tiles_of(layer);
    const std::uint64_t side = layout_.side;
    std::vector<std::pair<std::size_t, FindingFlag>> flagged;
    Rect rect{tiles.x, tiles.y, layout_.pitch.width, layout_.pitch.height};
    for (Patch patch{0, layout_.rows.first, layer, side}; patch.y < layout_.rows.end; patch.y += side) {
      rect.x = tiles.x;
      for (patch.x = layout_.columns.first; patch.x < layout_.columns.end; patch.x += side) {
        const std::uint64_t index = space_.index(patch);
        const std::size_t hit = drawing_.hits.size();
        if (side == 1) {
          viewport_.add_one(rect, index);
        } else {
          add_folded(rect, patch);
        }
        if (const std::optional<FindingFlag> flag = flag_within(flags_.tiles, index, index + 1))
          flagged.emplace_back(hit, *flag);
        rect.x += rect.width;
      }
      rect.y += rect.height;
    }
    // A flag may be larger than its tile.
    for (const auto& [hit, flag] : flagged) flag_hit(drawing_, theme_, hit, flag);
  }

  void add_folded(Rect rect, const Patch& patch) {
    add_fold(drawing_, theme_, rect.inset(1, std::min(rect.height / 4, 1.0F)), viewport_.fold(patch));
    if (viewport_.selected) {
      const Patch at = space_.at(*viewport_.selected);
      if (at.z == patch.z && space_.columns(patch).holds(at.x) && space_.rows(patch).holds(at.y))
        drawing_.add(Box{rect, {}, {theme_.text, 2}, 2});
    }
    Hit hit = viewport_.describe(patch);
    hit.rect = rect;
    // A folded run of cells in one row is zoomed into by its bytes. Other tiles have to say where they are.
    if (!hit.cell || space_.height > 1) hit.turn = PageTurn{viewport_.key, space_.index(patch)};
    drawing_.hits.push_back(std::move(hit));
  }

  Drawing& drawing_;
  const Style& style_;
  const Theme& theme_ = style_.theme;
  const Viewport& viewport_;
  const IndexSpace& space_ = viewport_.space;
  const ViewportLayout& layout_;
  TiledFlags flags_;
};

}  // namespace

void add_viewport(Drawing& drawing, const Style& style, const Viewport& viewport,
                  const ViewportLayout& layout, Rect& heading) {
  ViewportPainter(drawing, style, viewport, layout).paint(heading);
}

}  // namespace warpwalk::diagrams
