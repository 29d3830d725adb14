#include "visualizer/diagrams/memory_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/diagrams/memory_cells.hpp"
#include "visualizer/diagrams/viewport.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float tags_height = 22;
constexpr float least_badged_height = 38;
constexpr float least_width_for_one_line = 270;
constexpr float description_height = 19;

// Its size and labels alone.
Viewport viewport_for(const ShownArray& shown) {
  const Array& array = *shown.array;
  Viewport viewport{.key = shown.key(),
                    .space = shown.shape(),
                    .focus = shown.focus.value_or(0),
                    .readable = {std::max(shown.value_width, 22.0F), 20},
                    .largest = {std::max(shown.least_width * 1.6F, 76.0F), 62},
                    .column_label = [&array](std::uint64_t column) { return slot_label(array, column); },
                    .layer_label = [](std::uint64_t layer) { return fmt::format("layer {}", layer); }};
  if (shown.is_table()) {
    viewport.row_label = [](std::uint64_t row) { return std::to_string(row); };
    viewport.noun = "rows";
  }
  return viewport;
}

// What stands above the cells.
struct Lines {
  Rect heading;
  std::optional<Rect> description;
  std::optional<Rect> tags;
};

Lines cut_lines(const ShownArray& shown, Rect& room) {
  Lines lines{room.cut_top(array_heading_height)};
  if (!shown.is_table()) return lines;
  if (room.width < least_width_for_one_line && room.height > least_table.height)
    lines.description = room.cut_top(description_height);
  if (!shown.skipped.empty()) lines.tags = room.cut_top(tags_height);
  return lines;
}

// The nearest to the array first.
void add_tags(const ArrayCells& cells, Rect room) {
  const auto inside = cells.skipped().lower_bound(0);
  if (inside != cells.skipped().begin()) cells.add_skipped_tag(room, std::prev(inside)->second);
  for (auto past = inside; past != cells.skipped().end(); ++past) cells.add_skipped_tag(room, past->second);
}

}  // namespace

TableFit fit_table(const ViewInput& input, const ShownArray& shown, Size room) {
  Rect rest{0, 0, room.width, room.height};
  cut_lines(shown, rest);
  const Viewport viewport = viewport_for(shown);
  const ViewportLayout layout = lay_out_viewport(viewport, input.style, {}, rest);
  return {!layout.overview,
          layout.pitch.width >= viewport.readable.width && layout.pitch.height >= viewport.readable.height,
          layout.pitch.width * layout.pitch.height, layout.overview ? room.height : layout.bottom()};
}

void add_table(Drawing& drawing, const ViewInput& input, const ShownArray& shown, Rect room) {
  const ArrayCells cells(drawing, input, shown);
  Lines lines = cut_lines(shown, room);
  Viewport viewport = viewport_for(shown);
  viewport.flags = shown.flags;
  if (const std::optional<CellRef> cell = selected_cell_in(input.selection, shown.id.region))
    viewport.selected = slot_at(*shown.array, offset_of(cell->address));
  viewport.add_one = [&](Rect rect, std::uint64_t slot) {
    const bool badged = rect.height >= least_badged_height && rect.width >= shown.least_width + 8;
    if (badged) {
      rect.cut_top(badge_room - 1);
      rect.cut_left(5);
    }
    const float margin = std::min(std::min(rect.width, rect.height) / 12, 1.5F);
    cells.add_slot(rect.inset(margin, margin), slot, badged);
  };
  viewport.fold = [&](const Patch& patch) { return cells.fold(patch); };
  viewport.describe = [&](const Patch& patch) { return cells.describe(patch); };
  viewport.name = [&](std::uint64_t slot) { return cells.name(slot); };

  cells.add_name(lines.heading);
  add_viewport(drawing, input.style, viewport, lay_out_viewport(viewport, input.style, input.selection, room),
               lines.heading);
  cells.add_description(lines.description.value_or(lines.heading));
  if (lines.tags) add_tags(cells, *lines.tags);
}

}  // namespace warpwalk::diagrams
