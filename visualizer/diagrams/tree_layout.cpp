#include "visualizer/diagrams/tree_layout.hpp"

#include <algorithm>
#include <cmath>

namespace warpwalk::diagrams {
namespace {

constexpr float least_node_pitch = 28;
constexpr std::size_t most_notes = 2;
constexpr std::size_t most_overviews = 2;

// The current one, or the nearest to it that shows the selected cell.
std::size_t focus_row(const Tree& tree, std::size_t current, const std::optional<CellRef>& cell) {
  for (std::size_t distance = 0; cell && distance < tree.rows.size(); ++distance) {
    for (const std::size_t row : {current - distance, current + distance}) {
      if (row < tree.rows.size() && column_of(tree.axes[tree.rows[row].axis], *cell)) return row;
    }
  }
  return current;
}

}  // namespace

TreeLayout::TreeLayout(const ViewInput& input, const Tree& shown)
    : tree(shown), area{0, 0, input.frame.width, input.frame.height} {
  for (std::size_t row = 0; row < tree.rows.size(); ++row) {
    if (tree.rows[row].kind != RowKind::input && tree.rows[row].begin_step <= input.step) current = row;
  }
  const replay::StepKind kind = input.replay.steps()[input.step].kind;
  running = kind != replay::StepKind::start && kind != replay::StepKind::end &&
            tree.rows[current].begin_step <= input.step;

  area.cut_top(heading_height + tick_height + badge_overhang);
  notes.resize(std::min(tree.notes.size(), most_notes));
  for (std::size_t k = notes.size(); k-- > 0;) notes[k] = area.cut_bottom(note_height);
  const float left = label_width + badge_overhang;
  axes = lay_out_columns(tree, left, area.width - left - 4, input.selection);
  Rect footer = area;
  area.cut_bottom(tick_height + 4);

  const auto fitting = static_cast<std::uint64_t>((area.height + (least_node_pitch / 2)) / least_node_pitch);
  rows_per_page = divide_up(tree.rows.size(), divide_up(tree.rows.size(), fitting));
  page = choose_page(input.selection, "tree rows", tree.rows.size(), rows_per_page,
                     focus_row(tree, current, input.selection.cell));

  // The pages are settled first, or a zoom could push its own rows out of sight.
  for (std::uint32_t axis = 0; axis < axes.size() && overviews.size() < most_overviews; ++axis) {
    if (axes[axis].zoomed) overviews.emplace_back(axis, footer.cut_bottom(overview_height + 2));
  }
  area.cut_bottom(static_cast<float>(overviews.size()) * (overview_height + 2));
  columns = {left, area.y, area.width - left - 4, area.height};

  const auto rows = static_cast<float>(rows_per_page);
  const float tallest = std::clamp(area.width / 15, 46.0F, 64.0F);
  cell_height = std::floor(std::max(area.height / (rows - 0.45F) * 0.55F, 15.0F));
  if (cell_height > 30)
    cell_height = std::floor(std::clamp(area.height / (rows - 0.55F) * 0.45F, 30.0F, tallest));
  gap = std::floor(std::min((area.height - (rows * cell_height)) / std::max(rows - 1, 1.0F), tallest * 2.2F));
}

std::span<const TreeItem> items_in(const TreeRow& row, const ColumnSlot& slot) {
  const auto first = std::ranges::lower_bound(row.items, slot.first, {}, &TreeItem::column);
  return {first, std::ranges::lower_bound(first, row.items.end(), slot.end, {}, &TreeItem::column)};
}

}  // namespace warpwalk::diagrams
