#include "visualizer/diagrams/wrong_map.hpp"

#include <algorithm>
#include <cmath>

#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/findings/wrong_results.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::diagrams {

Drawing draw_wrong_map(const Theme& theme, const LoadedRun& run, const findings::Finding& finding,
                       Size room) {
  constexpr float least_tile = 2;
  constexpr float largest_tile = 24;
  const unsigned region = region_of(finding.cells.at(0).address);
  const Array& array = array_in(run.replay, finding.launch, region);
  const replay::IndexSpace& shape = run.summaries.at(finding.launch).shape(region);
  const std::uint64_t rows = shape.height * shape.layers;
  const std::uint64_t across = std::min(shape.width, static_cast<std::uint64_t>(room.width / least_tile));
  const std::uint64_t down = std::min(rows, static_cast<std::uint64_t>(room.height / least_tile));
  if (across == 0 || down == 0) return {};
  const auto tile_of = [&](std::uint64_t slot) {
    return (slot / shape.width * down / rows * across) + (slot % shape.width * across / shape.width);
  };

  const Colour right = theme.tint(theme.good);
  std::vector<Colour> tiles(across * down, right);
  std::uint64_t marked = 0;
  std::uint64_t last = 0;
  for (const replay::CellRef& cells : finding.cells) {
    std::uint64_t slot = slot_at(array, offset_of(cells.address));
    last = slot_at(array, offset_of(cells.address) + cells.size - 1);
    marked += last + 1 - slot;
    for (; slot <= last; slot += shape.width - (slot % shape.width)) {
      const std::uint64_t row_last = std::min(last, slot + (shape.width - 1 - (slot % shape.width)));
      for (std::uint64_t tile = tile_of(slot); tile <= tile_of(row_last); ++tile)
        tiles.at(tile) = theme.error;
    }
  }
  // Past the last mark that a finding has room for, nothing is known here.
  if (finding.cells.size() == findings::most_marked_cells || marked >= findings::most_marked_slots)
    std::replace(tiles.begin() + static_cast<std::ptrdiff_t>(tile_of(last)), tiles.end(), right,
                 theme.border);

  const float width = std::min(std::floor(room.width / static_cast<float>(across)), largest_tile);
  const float tallest = std::floor(room.height / static_cast<float>(down));
  const float side = std::min(width, tallest);
  const Size tile = rows == 1 ? Size{width, std::min(tallest, largest_tile)} : Size{side, side};
  const float gap = tile.width >= 8 ? 1 : 0;
  Drawing drawing{{tile.width * static_cast<float>(across), tile.height * static_cast<float>(down)}};
  for (std::uint64_t first = 0, end = 1; first < tiles.size(); first = end++) {
    while (gap == 0 && end % across != 0 && tiles[end] == tiles[first]) ++end;
    const std::uint64_t row = first / across;
    drawing.add(Box{{tile.width * static_cast<float>(first % across), tile.height * static_cast<float>(row),
                     (tile.width * static_cast<float>(end - first)) - gap, tile.height - gap},
                    tiles[first]});
  }
  return drawing;
}

}  // namespace warpwalk::diagrams
