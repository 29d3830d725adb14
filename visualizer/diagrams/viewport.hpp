// Draws an index space of any size: whole if it fits, or else the part around its focus, with an overview.
// Zoomed out, its things fold into tiles.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "visualizer/diagrams/zoom.hpp"

namespace warpwalk::diagrams {

using Labeller = std::function<std::string(std::uint64_t)>;

struct Viewport {
  // In Selection::zooms, the columns in sight. In Selection::pages, the index of a thing to show.
  std::string key;
  IndexSpace space;
  std::uint64_t focus = 0;

  // The room for one thing: where it is still told by its colour, where it can be read, and all that it
  // needs.
  float least = 4;
  Size readable;
  Size largest;

  FindingFlags flags;
  std::optional<std::uint64_t> selected;  // The tile that holds it is outlined.

  std::function<void(Rect, std::uint64_t)> add_one;  // Its first hit gets the flag.
  std::function<Fold(const Patch&)> fold;
  std::function<Hit(const Patch&)> describe;
  Labeller name;

  // Each may be empty.
  Labeller column_label;
  Labeller row_label;
  Labeller row_note;  // On the right, by the index of the row's first thing.
  Labeller layer_label;
  std::string noun;  // For the pager: what the rows are, or the things of a flat index space.
};

struct ViewportLayout {
  std::uint64_t side = 1;  // Of a tile.
  Interval columns;        // Things in sight.
  Interval rows;
  Interval layers;
  Size pitch;  // Of a tile.

  Rect area;  // All that is taken, less the overview.
  std::optional<Rect> overview;
  float left = 0;  // Around each layer's tiles, for labels.
  float top = 0;
  float right = 0;
  std::uint64_t across = 1;  // Layers in a row.

  Extent shown;
  double total =
      0;  // More than the columns if the index space is tall, so that zooming out shows all its rows.
  std::string rows_key;  // A turn under it moves to other rows or layers, and keeps any zoom.

  [[nodiscard]] Size tiles_size() const;
  [[nodiscard]] Rect tiles_of(std::uint64_t layer) const;
  [[nodiscard]] float bottom() const { return std::max(area.bottom(), overview ? overview->bottom() : 0); }
};

constexpr float viewport_ticks_height = 16;
constexpr float viewport_layer_height = 22;

ViewportLayout lay_out_viewport(const Viewport& viewport, const Style& style, const Selection& selection,
                                Rect room);

// A pager, and a link to flags out of sight, go at the right end of `heading`, which is cut back.
void add_viewport(Drawing& drawing, const Style& style, const Viewport& viewport,
                  const ViewportLayout& layout, Rect& heading);

}  // namespace warpwalk::diagrams
