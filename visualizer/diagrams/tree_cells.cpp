#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/tree_layout.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

bool has_begun(const TreeRow& row, std::uint32_t step) {
  return std::ranges::any_of(row.items, [&](const TreeItem& item) { return item.step <= step; });
}

constexpr std::ptrdiff_t most_sources = 4;

std::string named_value(const replay::Replay& replay, const Tree& tree, const TreeRow& row,
                        const TreeItem& item, std::uint32_t step) {
  const std::string name = item_name(replay, tree, row, item.column);
  const std::optional<TypedValue> value = value_at(replay, tree, row, item, step);
  return value ? fmt::format("{} = {}", name, value_text(replay.trace(), replay.launch(tree.launch), *value))
               : name;
}

// `item` is null if nothing has happened there by `step`.
std::string slot_tooltip(const replay::Replay& replay, const Tree& tree, const TreeRow& row,
                         std::uint32_t column, const TreeItem* item, std::uint32_t step) {
  if (item == nullptr) return item_name(replay, tree, row, column);

  std::string text = named_value(replay, tree, row, *item, step);
  if (item->thread)
    text += fmt::format("\nby thread {} of block {}", item->thread->thread, item->thread->block);
  std::ptrdiff_t sources = 0;
  for (const replay::TreeLink& link : item->links) {
    if (link.step > step || ++sources > most_sources) continue;
    const TreeRow& from = tree.rows[link.row];
    text += fmt::format("\n{} {}", link.weak ? "decided by" : "from",
                        named_value(replay, tree, from, from.items[link.item], step));
  }
  if (sources > most_sources) text += fmt::format("\nand {} more", sources - most_sources);
  if (item->own_inputs > 0)
    text += fmt::format("\nfrom {} that it read itself", replay::count_of(item->own_inputs, "element"));
  if (item->unwritten) text += "\nIt depends on uninitialised memory.";
  if (!item->used) text += "\nNothing uses it.";
  if (item->dead_end) text += "\nIt never reaches the result.";
  return text;
}

class CellPainter : ViewPainter {
 public:
  CellPainter(Drawing& drawing, const ViewInput& input, const TreeLayout& layout)
      : ViewPainter(drawing, input), layout_(layout), tree_(layout.tree) {}

  void add_row(std::size_t row, const FindingFlags& flags) {
    // Idle cells fill in with the working ones, or they would tell in advance which is which.
    const bool row_shows = has_begun(tree_.rows[row], input_.step);
    std::size_t hit = drawing_.hits.size();
    for (const ColumnSlot& slot : layout_.slots_of(row).slots) {
      if (slot.end - slot.first > 1) {
        add_folded(row, slot);
      } else {
        add_slot(row, slot, row_shows);
      }
    }
    for (const ColumnSlot& slot : layout_.slots_of(row).slots)
      flag_hit(drawing_, theme_, hit++, flag_within(flags, slot.first, slot.end));
    add_dead_ends(row);
  }

 private:
  // What an idle cell still holds from an earlier round.
  [[nodiscard]] std::pair<std::size_t, const TreeItem*> carried(std::size_t row,
                                                                const ColumnSlot& slot) const {
    if (tree_.axes[tree_.rows[row].axis].kind != TreeAxis::Kind::cells) return {row, nullptr};
    for (std::size_t earlier = row; earlier-- > 0;) {
      if (tree_.rows[earlier].axis != tree_.rows[row].axis) continue;
      if (const auto items = items_in(tree_.rows[earlier], slot); !items.empty())
        return {earlier, items.data()};
    }
    return {row, nullptr};
  }

  void add_slot(std::size_t number, const ColumnSlot& slot, bool row_shows) {
    const TreeRow& row = tree_.rows[number];
    const std::span<const TreeItem> items = items_in(row, slot);
    const TreeItem* item = items.empty() ? nullptr : items.data();
    const bool done = item != nullptr && item->step <= input_.step;
    const auto [source, shown] =
        item != nullptr || !row_shows ? std::pair(number, item) : carried(number, slot);
    const bool visible = shown != nullptr && shown->step <= input_.step;
    const bool working = done && (item->used || row.kind != RowKind::combine) && item->thread;

    ValueCell cell{.rect = {slot.x, layout_.top_of(number), slot.width, layout_.cell_height},
                   .emphasis = Emphasis::faded};
    cell.tooltip = slot_tooltip(input_.replay, tree_, row, slot.first, done ? item : nullptr, input_.step);
    if (working) {
      cell.thread = item->thread->thread;
      cell.block = item->thread->block;
    }
    if (done && (working || !item->thread))
      cell.emphasis = layout_.is_current(number) ? Emphasis::strong : Emphasis::normal;
    if (visible && slot.detailed) {
      const std::optional<TypedValue> value =
          value_at(input_.replay, tree_, tree_.rows[source], *shown, input_.step);
      cell.placeholder = "?";
      if (value && !(shown->unwritten && tree_.rows[source].kind == RowKind::input)) {
        cell.scalar = value->scalar;
        cell.value = value->bits;
      }
    }
    cell.badge = layout_.has_badges() && cell.thread && badge_width(style_, *cell.thread) <= slot.width + 4;
    if (!slot.detailed) {
      add_sliver(cell, done && !item->thread);
    } else if (working && row.of_blocks) {
      add_block_cell(cell, row.kind == RowKind::input || cell.block == tree_.block);
    } else if (done && !item->thread && row.kind == RowKind::atomic) {
      add_shared_cell(cell);
    } else {
      add_cell(drawing_, style_, cell);
    }
    drawing_.hits.back().cell = cells_of(tree_.axes[row.axis], slot);
    if (visible) drawing_.hits.back().step = held_at(tree_.rows[source], *shown);
  }

  [[nodiscard]] std::optional<CellRef> cells_of(const TreeAxis& axis, const ColumnSlot& slot) const {
    if (axis.kind != TreeAxis::Kind::cells) return std::nullopt;
    const std::int64_t first = axis.keys[slot.first];
    return bytes_ref(array_in(input_.replay, tree_.launch, axis.region), {axis.region, {tree_.block}}, first,
                     axis.keys[slot.end - 1] - first + axis.cell_size);
  }

  // When the cell came to hold the value shown.
  [[nodiscard]] std::uint32_t held_at(const TreeRow& row, const TreeItem& item) const {
    std::uint32_t step = std::max(item.step, input_.replay.start_step(tree_.launch));
    if (row.kind != RowKind::atomic) return step;
    for (const replay::TreeLink& link : item.links) {
      if (link.step <= input_.step) step = std::max(step, link.step);
    }
    return step;
  }

  // Several columns are no one thread's, so they show how many of them have had their turn.
  void add_folded(std::size_t number, const ColumnSlot& slot) {
    const TreeRow& row = tree_.rows[number];
    const auto done =
        static_cast<std::uint64_t>(std::ranges::count_if(items_in(row, slot), [&](const TreeItem& item) {
          return item.step <= input_.step && (item.used || row.kind != RowKind::combine);
        }));
    const std::uint32_t columns = slot.end - slot.first;
    const Rect rect{slot.x, layout_.top_of(number), slot.width, layout_.cell_height};
    Rect bar = rect.inset(std::min(rect.width * 0.14F, 1.5F), 0);
    const float radius = std::min(bar.width / 3, 3.0F);
    drawing_.add(Box{bar, theme_.border, {}, radius});
    if (done > 0) {
      const float height =
          std::max(bar.height * static_cast<float>(done) / static_cast<float>(columns), 3.0F);
      const Colour fill = mix(theme_.panel, theme_.accent, layout_.is_current(number) ? 0.8F : 0.45F);
      drawing_.add(Box{bar.cut_bottom(height), fill, {}, radius});
    }
    drawing_.hits.push_back(
        {.rect = rect,
         .tooltip = fmt::format("{} to {}\n{} of {} have a value from this round",
                                item_name(input_.replay, tree_, row, slot.first),
                                item_name(input_.replay, tree_, row, slot.end - 1), done, columns),
         .turn = PageTurn{columns_key(row.axis), slot.first},
         .cell = cells_of(tree_.axes[row.axis], slot)});
  }

  void add_sliver(const ValueCell& cell, bool ownerless) {
    Colour fill = ownerless ? theme_.bar : theme_.border;
    if (cell.thread) fill = mix(theme_.panel, theme_.thread(*cell.thread), 0.55F);
    const Rect rect = cell.rect.inset(std::min(cell.rect.width * 0.14F, 1.5F), 0);
    drawing_.add(Box{rect, fill, {}, std::min(rect.width / 3, 3.0F)});
    Hit hit{.rect = cell.rect, .tooltip = cell.tooltip, .thread = cell.thread};
    if (cell.thread) hit.block = cell.block;
    drawing_.hits.push_back(std::move(hit));
  }

  void add_value(const ValueCell& cell, Rect room, Colour colour) {
    if (!cell.value) return;
    add_number(drawing_, style_, room, cell.scalar, *cell.value, colour,
               std::clamp(layout_.cell_height / 2, 12.0F, 28.0F));
  }

  // One that several threads add to belongs to none of them.
  void add_shared_cell(const ValueCell& cell) {
    drawing_.add(Box{
        cell.rect, theme_.panel, {theme_.text, cell.emphasis == Emphasis::strong ? 2.5F : 1.5F}, radius_});
    add_value(cell, cell.rect.inset(3, 1), theme_.text);
    drawing_.hits.push_back({.rect = cell.rect, .tooltip = cell.tooltip});
  }

  // A block's result has the block's number and outline, and a click shows that block's tree.
  void add_block_cell(const ValueCell& cell, bool strong) {
    const Colour colour = strong ? theme_.accent : theme_.muted;
    drawing_.add(Box{cell.rect,
                     strong ? theme_.wash(colour) : theme_.panel,
                     {colour, 1.5F, block_dash(cell.block)},
                     radius_});
    Rect room = cell.rect.inset(3, 1);
    const std::string name = fmt::format("block {}", cell.block);
    const std::string caption =
        text_width(name, font::badge) + 8 <= cell.rect.width ? name : fmt::format("b{}", cell.block);
    const float width = text_width(caption, font::badge) + 11;
    const bool badged = layout_.has_badges() && width <= cell.rect.width + 4;
    if (badged) room.cut_top(layout_.cell_height < 36 ? 6 : 2);
    add_value(cell, room, theme_.text);
    if (badged) {
      const Rect pill{cell.rect.x - 5, cell.rect.y - (badge_height / 2), width, badge_height};
      drawing_.add(Box{pill, colour, {}, badge_height / 2});
      drawing_.add(Text{pill.centre(), caption, font::badge, theme_.on_accent, Align::centre});
    }
    drawing_.hits.push_back({.rect = cell.rect, .tooltip = cell.tooltip, .block = cell.block});
  }

  // A cross under each place where data is left behind, once the launch has had its chance to use it.
  void add_dead_ends(std::size_t row) {
    const float reach = std::clamp(layout_.gap / 6, 2.5F, 5.0F);
    float last = 0;
    for (const TreeItem& item : tree_.rows[row].items) {
      if (!item.dead_end) continue;
      if (last == 0 && !has_begun(tree_.rows.back(), input_.step)) return;
      const float x =
          std::min(layout_.slots_of(row).slot_of(item.column).middle(), layout_.area.width - reach);
      if (x < last + (2 * reach) + 2) continue;
      last = x;
      add_cross(drawing_, {x, layout_.top_of(row) + layout_.cell_height + reach + 3}, reach, theme_.error);
    }
  }

  const TreeLayout& layout_;
  const Tree& tree_;
  float radius_ = std::min(6.0F, layout_.cell_height / 4);
};

}  // namespace

void add_tree_cells(Drawing& drawing, const ViewInput& input, const TreeLayout& layout, std::size_t row,
                    const FindingFlags& flags) {
  CellPainter(drawing, input, layout).add_row(row, flags);
}

}  // namespace warpwalk::diagrams
