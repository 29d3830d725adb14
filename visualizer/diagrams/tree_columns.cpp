#include "visualizer/diagrams/tree_columns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpwalk::diagrams {
namespace {

constexpr float widest_pitch = 76;
constexpr float narrowest_pitch = 36;
constexpr float pitch_when_squeezed = 48;
constexpr float digit_width = 7.3F;  // In the smallest type that a cell uses.
constexpr float digit_margin = 14;   // A cell's padding, and the gap to the next.
constexpr std::size_t most_digits = 10;
constexpr std::size_t digits_when_crowded = 6;
constexpr std::size_t digits_of_fraction = 5;
constexpr std::size_t most_detailed = 8;
constexpr float detailed_share = 0.66F;
constexpr float narrowest_sliver = 4.5F;
constexpr float widest_sliver = 16;
constexpr float edge_width = 18;  // Of a slot for the columns out of sight, with its gap.

float pitch_for(std::size_t digits) {
  return std::max((static_cast<float>(digits) * digit_width) + digit_margin, narrowest_pitch);
}

std::size_t digits_on(const Tree& tree, std::uint32_t axis) {
  constexpr std::size_t sampled = 64;
  std::size_t digits = 1;
  for (const TreeRow& row : tree.rows) {
    if (row.axis != axis) continue;
    for (std::size_t k = 0; k < std::min(row.items.size(), sampled); ++k) {
      const std::optional<TypedValue>& value = row.items[k].value;
      if (!value || row.items[k].unwritten) continue;
      const double number = to_double(value->scalar, value->bits);
      const std::size_t limit = std::trunc(number) == number ? most_digits : digits_of_fraction;
      digits = std::max(digits, std::min(format_value(value->scalar, value->bits).size(), limit));
    }
  }
  return digits;
}

// For each column, how many columns are in play in the emptiest round that it has a part in.
std::vector<std::uint32_t> crowds_on(const Tree& tree, std::uint32_t axis) {
  const auto count = static_cast<std::uint32_t>(tree.axes[axis].keys.size());
  std::vector<std::uint32_t> crowds(count, count);
  std::vector<std::uint32_t> playing;
  for (const TreeRow& row : tree.rows) {
    playing.clear();
    for (const TreeItem& item : row.items) {
      if (!item.used) continue;
      const bool of_this_block = !row.of_blocks || (item.thread && item.thread->block == tree.block);
      if (row.axis == axis && of_this_block && row.kind != RowKind::input) playing.push_back(item.column);
      for (const replay::TreeLink& link : item.links) {
        if (tree.rows[link.row].axis == axis) playing.push_back(tree.rows[link.row].items[link.item].column);
      }
    }
    std::vector<bool> seen(count);
    const auto crowd = static_cast<std::uint32_t>(std::ranges::count_if(playing, [&](std::uint32_t column) {
      const bool first = !seen[column];
      seen[column] = true;
      return first;
    }));
    for (const std::uint32_t column : playing) crowds[column] = std::min(crowds[column], crowd);
  }
  return crowds;
}

float gap_for(float pitch) { return std::clamp(std::round((pitch - 28) * 0.32F), 5.0F, 15.0F); }

AxisSlots even_slots(std::size_t count, float left, float pitch, float gap) {
  AxisSlots axis{.gap = gap};
  for (std::uint32_t column = 0; column < count; ++column) {
    axis.slots.push_back(
        {column, column + 1, left + (static_cast<float>(column) * pitch), pitch - gap, true});
  }
  return axis;
}

AxisSlots squeezed_slots(const std::vector<std::uint32_t>& crowds, float left, float width, float pitch) {
  const std::size_t fitting =
      std::max<std::size_t>(static_cast<std::size_t>(width * detailed_share / pitch), 1);
  std::vector<std::uint32_t> ranked(crowds.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  const auto chosen = static_cast<std::ptrdiff_t>(std::min({fitting, most_detailed, ranked.size()}));
  std::ranges::partial_sort(ranked, ranked.begin() + chosen, {},
                            [&](std::uint32_t column) { return std::pair(crowds[column], column); });
  std::vector<double> weights(crowds.size());
  for (auto column = ranked.begin() + chosen; column != ranked.end(); ++column)
    weights[*column] = 1.0 / crowds[*column];
  const double scale =
      (width - (static_cast<float>(chosen) * pitch)) / std::reduce(weights.begin(), weights.end());

  AxisSlots axis{.gap = 6};
  double x = left;
  for (std::uint32_t column = 0; column < crowds.size(); ++column) {
    if (weights[column] == 0) {
      if (column > 0 && weights[column - 1] != 0) x += axis.gap / 2;
      axis.slots.push_back({column, column + 1, static_cast<float>(x), pitch - axis.gap, true});
      x += pitch - (column + 1 < crowds.size() && weights[column + 1] != 0 ? axis.gap / 2 : 0);
      continue;
    }
    if (axis.slots.empty() || axis.slots.back().detailed || axis.slots.back().width >= narrowest_sliver) {
      axis.slots.push_back({column, column, static_cast<float>(x)});
    }
    x += std::min<double>(weights[column] * scale, widest_sliver);
    axis.slots.back().end = column + 1;
    axis.slots.back().width = static_cast<float>(x) - axis.slots.back().x;
  }
  return axis;
}

AxisSlots zoomed_slots(std::uint32_t count, Extent extent, Rect room, float least_pitch) {
  Rect inside = room.inset(edge_width, 0);
  std::uint32_t side = 1;
  while (inside.width * static_cast<float>(side) < narrowest_sliver * extent.count) side *= 2;
  const Interval tiles = tiles_for(extent, side, count);
  const float pitch = inside.width / static_cast<float>(tiles.size());
  const bool detailed = side == 1 && pitch >= least_pitch;

  AxisSlots axis{.gap = 6,
                 .zoomed = true,
                 .shown = extent,
                 .in_sight = {tiles.first * side, std::min<std::uint64_t>(tiles.end * side, count)}};
  const auto first = static_cast<std::uint32_t>(axis.in_sight.first);
  const auto end = static_cast<std::uint32_t>(axis.in_sight.end);
  if (first > 0) axis.slots.push_back({0, first, room.x, edge_width / 2, false, true});
  for (std::uint32_t column = first; column < end; column += side) {
    const Rect rect = inside.cut_left(pitch).inset(detailed ? gap_for(pitch) / 2 : 0, 0);
    axis.slots.push_back({column, std::min(column + side, end), rect.x, rect.width, detailed});
  }
  if (end < count)
    axis.slots.push_back({end, count, room.right() - (edge_width / 2), edge_width / 2, false, true});
  return axis;
}

// For an axis whose columns cannot all show their values. `pitch` is what one that does needs.
AxisSlots crowded_slots(const Tree& tree, std::uint32_t axis, Rect room, float pitch,
                        const Selection& selection) {
  const auto count = static_cast<std::uint32_t>(tree.axes[axis].keys.size());
  std::optional<Extent> zoom = zoom_of(selection, columns_key(axis), count);
  if (!zoom && selection.pages.contains(columns_key(axis))) {
    const double fitting = std::max(std::floor((room.width - (2 * edge_width)) / pitch), 1.0F);
    const auto anchor = static_cast<double>(anchor_of(selection, columns_key(axis), 0));
    zoom = Extent{std::max(anchor - std::floor(fitting / 2), 0.0), fitting};
  }
  if (zoom && zoom->count < count)
    return zoomed_slots(count, *zoom, room, pitch_for(std::min(digits_on(tree, axis), digits_of_fraction)));

  std::vector<std::uint32_t> crowds = crowds_on(tree, axis);
  if (const auto kept = selection.cell ? column_of(tree.axes[axis], *selection.cell) : std::nullopt)
    crowds[*kept] = 0;
  AxisSlots slots = squeezed_slots(crowds, room.x, room.width, pitch);
  slots.shown = {0, static_cast<double>(count)};
  return slots;
}

}  // namespace

std::string columns_key(std::uint32_t axis) { return "columns " + std::to_string(axis); }

const ColumnSlot& AxisSlots::slot_of(std::uint32_t column) const {
  return *std::ranges::upper_bound(slots, column, {}, &ColumnSlot::end);
}

std::optional<std::uint32_t> column_of(const TreeAxis& axis, const CellRef& cell) {
  if (axis.kind != TreeAxis::Kind::cells || axis.region != region_of(cell.address)) return std::nullopt;
  const auto after = std::ranges::upper_bound(axis.keys, offset_of(cell.address));
  if (after == axis.keys.begin() || offset_of(cell.address) >= *std::prev(after) + axis.cell_size)
    return std::nullopt;
  return static_cast<std::uint32_t>(after - axis.keys.begin() - 1);
}

std::vector<AxisSlots> lay_out_columns(const Tree& tree, float left, float width,
                                       const Selection& selection) {
  // One pitch for all axes, so that what is handed straight down stays in line.
  std::vector<std::size_t> digits;
  std::vector<float> even_pitches;
  float least = narrowest_pitch;
  float pitch = std::max(widest_pitch, width / 9);
  for (std::uint32_t axis = 0; axis < tree.axes.size(); ++axis) {
    digits.push_back(digits_on(tree, axis));
    even_pitches.push_back(width / static_cast<float>(tree.axes[axis].keys.size()));
    const float needed = pitch_for(std::min(digits[axis], digits_when_crowded));
    if (even_pitches[axis] >= needed) {
      pitch = std::min(pitch, even_pitches[axis]);
    } else {
      least = std::max({least, needed, pitch_when_squeezed});
    }
  }
  if (least > narrowest_pitch) pitch = least;

  std::vector<AxisSlots> axes;
  for (std::uint32_t axis = 0; axis < tree.axes.size(); ++axis) {
    const std::size_t count = tree.axes[axis].keys.size();
    if (even_pitches[axis] < pitch_for(std::min(digits[axis], digits_when_crowded))) {
      axes.push_back(crowded_slots(tree, axis, {left, 0, width, 0}, pitch, selection));
      continue;
    }
    // A lone result has room for all its digits, in large type.
    const float needed = pitch_for(digits[axis]) * (count == 1 && digits[axis] > 3 ? 1.5F : 1);
    const float own = std::min(std::max(pitch, needed), even_pitches[axis]);
    const bool tight = least > narrowest_pitch || own - pitch_for(digits[axis]) < 8;
    axes.push_back(even_slots(count, left, own, tight ? 6 : gap_for(own)));
  }
  return axes;
}

}  // namespace warpwalk::diagrams
