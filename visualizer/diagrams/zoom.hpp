// What zooming views share: the part in sight, folded tiles, and the overview that shows where one is.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "visualizer/diagrams/finding_flags.hpp"
#include "visualizer/replay/index_space.hpp"

namespace warpwalk::diagrams {

using replay::divide_up;
using replay::IndexSpace;
using replay::Interval;
using replay::Patch;

// What the user zoomed to, brought within `total`.
std::optional<Extent> zoom_of(const Selection& selection, const std::string& key, double total);

// The thing that the user turned to, or else `focus`. Under a key that is also a zoom's, a page is named by
// any thing on it, and turning to it ends the zoom.
std::uint64_t anchor_of(const Selection& selection, const std::string& key, std::uint64_t focus);

// As add_pager, for `shown` of `total`. `go` is given the first thing beyond them on either side.
void add_stepper(Drawing& drawing, const Style& style, Rect& room, Interval shown, std::uint64_t total,
                 std::string_view noun, const std::function<PageTurn(std::uint64_t)>& go);

// The page of `size` things that holds the one at `index`.
Interval page_around(std::uint64_t index, std::uint64_t size, std::uint64_t total);

// The whole tiles, of `side` things each, that stand for `extent`. Panning does not change their number.
Interval tiles_for(Extent extent, std::uint64_t side, std::uint64_t things);

// How many things look together.
struct Fold {
  Colour ground;
  float filled = 0;  // The share that runs or is written. However small, it shows.
  bool outlined = false;
};

void add_fold(Drawing& drawing, const Theme& theme, Rect rect, const Fold& fold);

// The gravest flag in each tile that is in sight, by the tile's first index. Those in no tile go to `hidden`.
struct TiledFlags {
  FindingFlags tiles;
  FindingFlags hidden;
};
TiledFlags tile_flags(const FindingFlags& flags, const IndexSpace& space, std::uint64_t side,
                      Interval columns, Interval rows, Interval layers);

struct Overview {
  IndexSpace space;
  Interval columns;  // In sight.
  Interval rows{0, 1};
  std::uint64_t layer = 0;
  std::function<Fold(const Patch&)> fold;
  std::function<std::string(std::uint64_t)> name;
  std::function<PageTurn(std::uint64_t)> go;
};

constexpr float overview_height = 14;  // Of a flat index space's.

// One whole layer in small, with its flags and a frame around what is in sight. A click goes there.
void add_overview(Drawing& drawing, const Theme& theme, Rect room, const Overview& overview,
                  const FindingFlags& flags);

}  // namespace warpwalk::diagrams
