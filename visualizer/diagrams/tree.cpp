#include "visualizer/diagrams/tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/tree_columns.hpp"
#include "visualizer/diagrams/tree_layout.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

// Of the axis: the last that has begun by `step`, or else the first.
std::optional<std::size_t> row_at(const Tree& tree, std::uint32_t axis, std::uint32_t step, Interval rows) {
  std::optional<std::size_t> found;
  for (std::size_t row = rows.first; row < rows.end; ++row) {
    if (tree.rows[row].axis == axis && (!found || tree.rows[row].begin_step <= step)) found = row;
  }
  return found;
}

FindingFlags columns_of(const Finding& finding, const Tree& tree, const TreeAxis& axis,
                        std::optional<FindingFlag>& elsewhere) {
  FindingFlags flags;
  for (const CellRef& cell : finding.cells) {
    const std::optional<std::uint32_t> column = column_of(axis, cell);
    if (!column) continue;
    if (axis.region < first_launch_region || cell.owner.block == tree.block) {
      flags.push_back({*column, finding.kind});
    } else if (!elsewhere) {
      elsewhere = FindingFlag{cell.owner.block, finding.kind};
    }
  }
  for (const replay::ThreadId& thread : finding.threads) {
    const bool of_blocks = axis.kind == TreeAxis::Kind::blocks;
    if (axis.kind == TreeAxis::Kind::cells || (!of_blocks && thread.block != tree.block)) continue;
    const auto key = static_cast<std::int64_t>(of_blocks ? thread.block : thread.thread);
    if (const auto found = std::ranges::lower_bound(axis.keys, key);
        found != axis.keys.end() && *found == key)
      flags.push_back({static_cast<std::uint64_t>(found - axis.keys.begin()), finding.kind});
  }
  return flags;
}

struct TreeFlags {
  std::map<std::size_t, FindingFlags> by_row;  // Each by column.
  FindingFlags hidden;                         // By row: none of their axis is in sight.
  std::optional<FindingFlag> elsewhere;        // By block: the same cells in another block's shared memory.
};

// A column is marked once: in the round where the finding struck, or the nearest that is in sight.
TreeFlags find_tree_flags(const ViewInput& input, const Tree& tree, Interval rows) {
  TreeFlags found;
  for (const Finding& finding : input.findings) {
    if (finding.launch != tree.launch) continue;
    for (std::uint32_t axis = 0; axis < tree.axes.size(); ++axis) {
      const FindingFlags flags = columns_of(finding, tree, tree.axes[axis], found.elsewhere);
      if (flags.empty()) continue;
      if (const std::optional<std::size_t> row = row_at(tree, axis, finding.step, rows)) {
        found.by_row[*row].insert(found.by_row[*row].end(), flags.begin(), flags.end());
      } else if (const std::optional<std::size_t> far =
                     row_at(tree, axis, finding.step, {0, tree.rows.size()})) {
        found.hidden.insert(found.hidden.end(), flags.size(), {*far, finding.kind});
      }
    }
  }
  for (auto& [row, flags] : found.by_row) flags = sorted_flags(std::move(flags));
  return found;
}

class TreePainter : ViewPainter {
 public:
  TreePainter(Drawing& drawing, const ViewInput& input, const TreeLayout& layout)
      : ViewPainter(drawing, input), layout_(layout), tree_(layout.tree) {}

  void paint() {
    const Page& page = layout_.page;
    TreeFlags flags = find_tree_flags(input_, tree_, {page.first, page.end});
    add_words(flags);
    if (layout_.current >= page.first && layout_.current < page.end && layout_.running) highlight();
    for (std::size_t row = page.first; row < page.end; ++row) add_barrier(row);
    add_tree_edges(drawing_, input_, layout_);
    for (std::size_t row = page.first; row < page.end; ++row) {
      add_row_label(row);
      add_tree_cells(drawing_, input_, layout_, row, flags.by_row[row]);
      add_zoom_area(row);
    }
    const float half_tick = TreeLayout::tick_height / 2;
    add_ticks(page.first, layout_.area.y - layout_.overhang() - half_tick);
    const std::uint32_t last_axis = tree_.rows[page.end - 1].axis;
    if (last_axis != tree_.rows[page.first].axis && tree_.axes[last_axis].keys.size() > 1)
      add_ticks(page.end - 1, layout_.top_of(page.end - 1) + layout_.cell_height + 3 + half_tick);
    for (const auto& [axis, room] : layout_.overviews) add_axis_overview(axis, room, flags);
  }

 private:
  void add_words(const TreeFlags& flags) {
    Rect heading{0, 0, layout_.area.width, TreeLayout::heading_height};
    const Page& page = layout_.page;
    add_pager(drawing_, style_, heading, page, "rows");
    add_hidden_flags(drawing_, style_, heading, flags.hidden,
                     [&](std::uint64_t row) { return PageTurn{page.key, row / layout_.rows_per_page}; });
    const bool marked =
        std::ranges::any_of(flags.by_row, [](const auto& entry) { return !entry.second.empty(); });
    if (flags.elsewhere && !marked) {
      add_flag_link(drawing_, style_, heading, flags.elsewhere->kind,
                    fmt::format("in block {}", flags.elsewhere->index), {.block = flags.elsewhere->index});
    }
    add_heading(heading);
    for (std::size_t k = 0; k < layout_.notes.size(); ++k) {
      label(layout_.notes[k], tree_.notes[k], font::label, theme_.text);
      drawing_.hits.push_back({.rect = layout_.notes[k], .tooltip = tree_.notes[k]});
    }
  }

  void add_zoom_area(std::size_t row) {
    const AxisSlots& slots = layout_.slots_of(row);
    if (std::ranges::all_of(slots.slots, &ColumnSlot::detailed)) return;
    const std::uint32_t axis = tree_.rows[row].axis;
    const float above = row == layout_.page.first ? 0 : layout_.gap;
    drawing_.zoom_areas.push_back(
        {{layout_.columns.x, layout_.top_of(row) - above, layout_.columns.width, above + layout_.cell_height},
         columns_key(axis),
         slots.shown,
         static_cast<double>(tree_.axes[axis].keys.size()),
         1,
         selected_column(axis)});
  }

  // The selected cell's, or else the first that the selected thread works on.
  [[nodiscard]] std::optional<std::uint32_t> selected_column(std::uint32_t axis) const {
    const Selection& selection = input_.selection;
    if (selection.cell) return column_of(tree_.axes[axis], *selection.cell);
    if (!selection.thread) return std::nullopt;
    for (const TreeRow& row : tree_.rows) {
      if (row.axis != axis) continue;
      const auto item = std::ranges::find(
          row.items, std::optional(replay::ThreadId{tree_.block, *selection.thread}), &TreeItem::thread);
      if (item != row.items.end()) return item->column;
    }
    return std::nullopt;
  }

  void add_axis_overview(std::uint32_t axis, Rect room, const TreeFlags& flags) {
    const TreeRow& named = *std::ranges::find(tree_.rows, axis, &TreeRow::axis);
    label(room.cut_left(layout_.columns.x).inset(6, 0),
          "all of " + (named.name.empty() ? named.label : replay::as_code(named.name)), font::note,
          theme_.muted);
    FindingFlags marked;
    for (const auto& [row, each] : flags.by_row) {
      if (tree_.rows[row].axis == axis) marked.insert(marked.end(), each.begin(), each.end());
    }
    const IndexSpace space{tree_.axes[axis].keys.size()};
    const TreeRow& current = tree_.rows[layout_.current];
    const auto fold = [&](const Patch& patch) {
      const ColumnSlot slot{static_cast<std::uint32_t>(patch.x),
                            static_cast<std::uint32_t>(space.columns(patch).end)};
      const std::size_t working =
          layout_.running && current.axis == axis ? items_in(current, slot).size() : 0;
      return Fold{theme_.border, static_cast<float>(working) / static_cast<float>(space.count(patch))};
    };
    add_overview(drawing_, theme_, room,
                 {.space = space,
                  .columns = layout_.axes[axis].in_sight,
                  .fold = fold,
                  .name =
                      [&](std::uint64_t column) {
                        return item_name(input_.replay, tree_, named, static_cast<std::uint32_t>(column));
                      },
                  .go = [&](std::uint64_t column) { return PageTurn{columns_key(axis), column}; }},
                 marked);
  }

  void add_heading(Rect room) {
    const std::string block = fmt::format("Block {}", tree_.block);
    const float kept = text_width(block, font::heading) + 16;
    Rect right = room;
    right.cut_left(kept);
    room.cut_right(label(right, tree_.summary, font::label, theme_.muted, Align::right) + 12);
    for (const std::string& part :
         {block, tree_.subject.empty() ? "" : replay::as_code(tree_.subject), tree_.space}) {
      if (prose_width(style_.fonts, part, font::heading) > room.width) break;
      if (!part.empty()) room.cut_left(label(room, part, font::heading, theme_.text) + 12);
    }
  }

  void highlight() {
    const float above = layout_.current == layout_.page.first
                            ? layout_.overhang() + 1
                            : layout_.gap * (layout_.gap >= 40 ? 0.5F : 0.75F);
    const float below = std::min(layout_.gap * 0.15F, 10.0F) + 1;
    drawing_.add(Box{
        {0, layout_.top_of(layout_.current) - above, layout_.area.width, above + layout_.cell_height + below},
        theme_.current_row,
        {},
        6});
  }

  // Where rows lie too close for the word, it is given once, at the top.
  void add_barrier(std::size_t row) {
    if (row == layout_.page.first || !tree_.rows[row].after_barrier) return;
    const Stroke stroke{theme_.faint, 1.25F, Dash::dotted};
    const float y = std::round(layout_.top_of(row) - (layout_.gap * 0.8F));
    const Font small{Face::regular, 12};
    drawing_.add(Line{{6, y}, {layout_.area.width - 4, y}, stroke});
    if (layout_.gap >= 34) {
      drawing_.add(Text{{6, y + 10}, "barrier", small, theme_.muted});
    } else if (!std::exchange(barrier_named_, true)) {
      const float middle = TreeLayout::heading_height + (TreeLayout::tick_height / 2);
      drawing_.add(Line{{6, middle}, {30, middle}, stroke});
      drawing_.add(Text{{35, middle}, "barrier", small, theme_.muted});
    }
  }

  void add_row_label(std::size_t number) {
    const TreeRow& row = tree_.rows[number];
    const bool begun = row.begin_step <= input_.step || row.kind == RowKind::input;
    const bool new_name = number == layout_.page.first || tree_.rows[number - 1].name != row.name;
    const bool named = new_name && !row.name.empty();
    const Font font{layout_.is_current(number) ? Face::bold : Face::regular,
                    layout_.cell_height >= 30 ? 16.0F : 14.0F};
    const Colour colour = begun ? theme_.text : theme_.faint;
    Rect room{6, layout_.top_of(number), TreeLayout::label_width - 8, layout_.cell_height};
    drawing_.hits.push_back({.rect = room, .tooltip = named ? row.label + "\n" + row.name : row.label});
    if (row.kind != RowKind::input && !row.items.empty())
      drawing_.hits.back().line = input_.replay.steps().at(row.items.front().step).place;
    if (named && layout_.has_badges()) {
      room = room.inset(0, (layout_.cell_height - 30) / 2);
      label(room.cut_top(16), row.label, font, colour);
      label(room, row.name, {Face::mono, 12}, begun ? theme_.muted : theme_.faint);
      return;
    }
    room.cut_left(label(room, row.label, font, colour) + 5);
    if (named && text_width(row.name, {Face::mono, 12}) <= room.width + badge_overhang - 3) {
      drawing_.add(
          Text{{room.x, room.centre().y}, row.name, {Face::mono, 12}, begun ? theme_.muted : theme_.faint});
    }
  }

  // Every detailed column has its index. Among slivers, round ones do, as far as there is room.
  void add_ticks(std::size_t row, float y) {
    const TreeAxis& axis = tree_.axes[tree_.rows[row].axis];
    std::vector<std::pair<int, Text>> wanted;
    for (const ColumnSlot& slot : layout_.slots_of(row).slots) {
      if (slot.beyond) continue;
      std::uint32_t column = slot.first;
      const auto roundness = [&](std::uint32_t each) {
        return each + 1 == axis.keys.size() ? 40 : std::countr_zero(each);
      };
      for (std::uint32_t each = slot.end - 1; each > slot.first; each &= each - 1) column = each;
      if (roundness(slot.first) > roundness(column)) column = slot.first;
      if (slot.end == axis.keys.size()) column = slot.end - 1;
      Text text{{slot.middle(), y},
                fmt::format("{}", column_index(input_.replay, tree_, axis, column)),
                {Face::mono, 12},
                theme_.muted,
                Align::centre};
      text.at.x = std::min(text.at.x, layout_.area.width - (text_width(text.text, text.font) / 2));
      if (slot.detailed || roundness(column) >= 2)
        wanted.emplace_back(slot.detailed ? 64 : roundness(column), text);
    }
    std::ranges::stable_sort(wanted, std::greater{}, &std::pair<int, Text>::first);
    std::vector<Rect> taken;
    for (auto& [rank, text] : wanted) {
      const Rect rect = style_.fonts.bounds(text).inset(rank == 64 ? -1 : -7, 0);
      if (std::ranges::any_of(taken, [&](const Rect& other) { return other.overlaps(rect); })) continue;
      taken.push_back(rect);
      drawing_.add(std::move(text));
    }
  }

  const TreeLayout& layout_;
  const Tree& tree_;
  bool barrier_named_ = false;
};

}  // namespace

Drawing draw_tree(const ViewInput& input, const replay::Forest& forest) {
  const Tree& tree = forest.trees.at(input.launch_index());
  if (!input.replay.is_recorded(tree.launch, tree.block)) {
    return draw_message(input.style, input.frame, "No block of this launch was recorded.");
  }
  if (tree.rows.empty()) {
    return draw_message(
        input.style, input.frame,
        fmt::format("Block {} writes nothing to shared or global memory, so there is no flow to draw.",
                    tree.block));
  }
  Drawing drawing{input.frame};
  const TreeLayout layout(input, tree);
  TreePainter(drawing, input, layout).paint();
  return drawing;
}

}  // namespace warpwalk::diagrams
