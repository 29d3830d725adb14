#include "visualizer/diagrams/tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/diagrams/pieces.hpp"
#include "visualizer/diagrams/tree_columns.hpp"
#include "visualizer/diagrams/tree_tooltip.hpp"

namespace warpwalk {
namespace {

constexpr float heading_height = 26;
constexpr float note_height = 19;
constexpr float tick_height = 16;
constexpr float label_width = 92;
constexpr float least_pitch = 28;
constexpr float least_badged_height = 24;
constexpr std::size_t most_notes = 2;
constexpr int most_edges_from_sliver = 2;

const TreeItem* item_in(const TreeRow& row, const ColumnSlot& slot) {
  const auto found = std::ranges::lower_bound(row.items, slot.first, {}, &TreeItem::column);
  return found != row.items.end() && found->column < slot.end ? &*found : nullptr;
}

class TreePainter {
 public:
  TreePainter(const ViewInput& input, const Tree& tree)
      : input_(input), style_(input.style), theme_(input.style.theme), tree_(tree), drawing_{input.frame} {}

  Drawing paint() && {
    lay_out();
    if (current_ >= page_.first && current_ < page_.end && running()) highlight();
    for (std::size_t row = page_.first; row < page_.end; ++row) add_barrier(row);
    for (std::size_t row = page_.first; row < page_.end; ++row) add_edges(row);
    for (std::size_t row = page_.first; row < page_.end; ++row) {
      add_row_label(row);
      for (const ColumnSlot& slot : slots_of(row).slots) add_slot(row, slot);
      add_dead_ends(row);
    }
    add_ticks(page_.first, area_.y - overhang_ - (tick_height / 2));
    if (ticks_below_) add_ticks(page_.end - 1, top_of(page_.end - 1) + cell_height_ + 3 + (tick_height / 2));
    return std::move(drawing_);
  }

 private:
  [[nodiscard]] bool running() const {
    const StepKind kind = input_.replay.steps()[input_.step].kind;
    return kind != StepKind::start && kind != StepKind::end && tree_.rows[current_].begin_step <= input_.step;
  }

  [[nodiscard]] bool is_current(std::size_t row) const { return row == current_ && running(); }
  [[nodiscard]] const AxisSlots& slots_of(std::size_t row) const { return axes_[tree_.rows[row].axis]; }

  [[nodiscard]] float top_of(std::size_t row) const {
    return area_.y + (static_cast<float>(row - page_.first) * (cell_height_ + gap_));
  }

  // The current one, or the nearest to it that shows the selected cell.
  [[nodiscard]] std::size_t focus_row() const {
    if (!input_.selection.cell) return current_;
    for (std::size_t distance = 0; distance < tree_.rows.size(); ++distance) {
      for (const std::size_t row : {current_ - distance, current_ + distance}) {
        if (row < tree_.rows.size() && column_of(tree_.axes[tree_.rows[row].axis], *input_.selection.cell))
          return row;
      }
    }
    return current_;
  }

  void lay_out() {
    for (std::size_t row = 0; row < tree_.rows.size(); ++row) {
      if (tree_.rows[row].kind != RowKind::input && tree_.rows[row].begin_step <= input_.step) current_ = row;
    }
    for (const TreeItem& item : tree_.rows[current_].items) {
      for (const TreeLink& link : item.links) {
        if (link.step <= input_.step) latest_link_ = std::max(latest_link_, link.step);
      }
    }
    area_ = {0, 0, input_.frame.width, input_.frame.height};
    Rect heading = area_.cut_top(heading_height);
    for (std::size_t k = std::min(tree_.notes.size(), most_notes); k-- > 0;) {
      const Rect room = area_.cut_bottom(note_height);
      add_label(drawing_, style_, room, tree_.notes[k], font::label, theme_.text);
      drawing_.hits.push_back({.rect = room, .tooltip = tree_.notes[k]});
    }
    area_.cut_top(tick_height + badge_overhang);
    area_.cut_bottom(tick_height + 4);

    const auto fitting = static_cast<std::uint64_t>((area_.height + (least_pitch / 2)) / least_pitch);
    const std::uint64_t pages = (tree_.rows.size() + fitting - 1) / fitting;
    const std::uint64_t per_page = (tree_.rows.size() + pages - 1) / pages;
    page_ = choose_page(input_.selection, "tree rows", tree_.rows.size(), per_page, focus_row());
    add_pager(drawing_, style_, heading, page_, "rows");
    add_heading(heading);

    const auto rows = static_cast<float>(per_page);
    cell_height_ = std::floor(std::clamp(area_.height / (rows - 0.45F) * 0.55F, 15.0F, 46.0F));
    if (cell_height_ > 30)
      cell_height_ = std::floor(std::clamp(area_.height / (rows - 0.55F) * 0.45F, 30.0F, 46.0F));
    gap_ = std::floor(std::min((area_.height - (rows * cell_height_)) / std::max(rows - 1, 1.0F), 100.0F));
    overhang_ = cell_height_ >= least_badged_height ? badge_overhang : 2;
    const TreeRow& last = tree_.rows[page_.end - 1];
    ticks_below_ = last.axis != tree_.rows[page_.first].axis && tree_.axes[last.axis].keys.size() > 1;
    axes_ = lay_out_columns(tree_, label_width + badge_overhang,
                            area_.width - label_width - badge_overhang - 4, input_.selection.cell);
  }

  void add_heading(Rect room) {
    const std::string block = fmt::format("Block {}", tree_.block);
    const float kept = style_.fonts.width(block, font::heading) + 16;
    Rect right = room;
    right.cut_left(kept);
    room.cut_right(
        add_label(drawing_, style_, right, tree_.summary, font::label, theme_.muted, Align::right) + 12);
    for (const std::string& part : {block, tree_.subject, tree_.space}) {
      if (style_.fonts.width(part, font::heading) > room.width) break;
      if (!part.empty())
        room.cut_left(add_label(drawing_, style_, room, part, font::heading, theme_.text) + 12);
    }
  }

  [[nodiscard]] float barrier_height(std::size_t row) const { return top_of(row) - (gap_ * 0.8F); }

  void highlight() {
    const float above = current_ == page_.first ? overhang_ + 1 : gap_ * (gap_ >= 40 ? 0.5F : 0.75F);
    const float below = std::min(gap_ * 0.15F, 10.0F) + 1;
    drawing_.add(Box{
        {0, top_of(current_) - above, area_.width, above + cell_height_ + below}, theme_.current_row, {}, 6});
  }

  // Where rows lie too close for the word, it is given once, at the top.
  void add_barrier(std::size_t row) {
    if (row == page_.first || !tree_.rows[row].after_barrier) return;
    const Stroke stroke{theme_.faint, 1.25F, Dash::dotted};
    const float y = std::round(barrier_height(row));
    const Font small{Face::regular, 12};
    drawing_.add(Line{{6, y}, {area_.width - 4, y}, stroke});
    if (gap_ >= 34) {
      drawing_.add(Text{{6, y + 10}, "barrier", small, theme_.muted});
    } else if (!std::exchange(barrier_named_, true)) {
      const float middle = heading_height + (tick_height / 2);
      drawing_.add(Line{{6, middle}, {30, middle}, stroke});
      drawing_.add(Text{{35, middle}, "barrier", small, theme_.muted});
    }
  }

  void add_row_label(std::size_t number) {
    const TreeRow& row = tree_.rows[number];
    const bool begun = row.begin_step <= input_.step || row.kind == RowKind::input;
    const bool new_name = number == page_.first || tree_.rows[number - 1].name != row.name;
    const bool named = new_name && !row.name.empty();
    const Font font{is_current(number) ? Face::bold : Face::regular, cell_height_ >= 30 ? 16.0F : 14.0F};
    const Colour colour = begun ? theme_.text : theme_.faint;
    Rect room{6, top_of(number), label_width - 8, cell_height_};
    drawing_.hits.push_back({.rect = room, .tooltip = named ? row.label + "\n" + row.name : row.label});
    if (named && cell_height_ >= least_badged_height) {
      room = room.inset(0, (cell_height_ - 30) / 2);
      add_label(drawing_, style_, room.cut_top(16), row.label, font, colour);
      add_label(drawing_, style_, room, row.name, {Face::mono, 12}, begun ? theme_.muted : theme_.faint);
      return;
    }
    room.cut_left(add_label(drawing_, style_, room, row.label, font, colour) + 5);
    if (named && style_.fonts.width(row.name, {Face::mono, 12}) <= room.width + badge_overhang - 3) {
      drawing_.add(
          Text{{room.x, room.centre().y}, row.name, {Face::mono, 12}, begun ? theme_.muted : theme_.faint});
    }
  }

  // Every detailed column has its index. Among slivers, round ones do, as far as there is room.
  void add_ticks(std::size_t row, float y) {
    const TreeAxis& axis = tree_.axes[tree_.rows[row].axis];
    std::vector<std::pair<int, Text>> wanted;
    for (const ColumnSlot& slot : slots_of(row).slots) {
      std::uint32_t column = slot.first;
      const auto roundness = [&](std::uint32_t each) {
        return each + 1 == axis.keys.size() ? 40 : std::countr_zero(each);
      };
      for (std::uint32_t each = slot.first; each < slot.end; ++each) {
        if (roundness(each) > roundness(column)) column = each;
      }
      Text text{{slot.middle(), y},
                fmt::format("{}", column_index(input_.replay, tree_, axis, column)),
                {Face::mono, 12},
                theme_.muted,
                Align::centre};
      text.at.x = std::min(text.at.x, area_.width - (style_.fonts.width(text.text, text.font) / 2));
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

  // A cell keeps its value through later rounds, so an edge may leave from the last row that still shows it.
  [[nodiscard]] std::size_t leaving_row(const TreeLink& link, std::size_t target) const {
    const TreeRow& source = tree_.rows[link.row];
    const std::uint32_t column = source.items[link.item].column;
    std::size_t leaving = link.row;
    if (tree_.axes[source.axis].kind != TreeAxis::Kind::cells) return leaving;
    for (std::size_t row = link.row + 1; row < target; ++row) {
      if (tree_.rows[row].axis != source.axis) continue;
      if (item_in(tree_.rows[row], {column, column + 1}) != nullptr) break;
      leaving = row;
    }
    return leaving;
  }

  [[nodiscard]] Stroke stroke_of(const TreeLink& link, std::size_t row, const TreeItem& item,
                                 bool thin) const {
    const bool strong = is_current(row) && link.step == latest_link_ &&
                        (tree_.rows[row].kind != RowKind::atomic || item.links.size() <= 8);
    const bool by_block = tree_.rows[row].kind == RowKind::atomic && tree_.rows[link.row].of_blocks;
    Colour colour = item.reaches_result ? theme_.thread(link.thread.thread) : theme_.faint;
    if (by_block && link.thread.block != tree_.block) colour = theme_.faint;
    if (!strong || thin) colour.alpha = thin && !is_current(row) ? 110 : 170;
    const float width = strong ? std::min(cell_height_ / 11, 3.5F) : 1.6F;
    return {colour, thin ? 1 : std::max(width, 1.6F),
            link.weak && !thin && item.links.size() <= 2 ? Dash::dashed : Dash::solid};
  }

  void add_edges(std::size_t row) {
    if (row == page_.first) return;
    std::set<std::tuple<std::size_t, std::uint32_t, std::uint32_t>> drawn;
    std::map<std::pair<std::size_t, std::uint32_t>, int> from_sliver;
    for (const TreeItem& item : tree_.rows[row].items) {
      if (!item.used) continue;
      const ColumnSlot& to = slots_of(row).slot_of(item.column);
      for (const TreeLink& link : item.links) {
        if (link.step > input_.step) continue;
        const std::size_t leaving = leaving_row(link, row);
        const ColumnSlot& from = slots_of(link.row).slot_of(tree_.rows[link.row].items[link.item].column);
        if (!drawn.emplace(leaving, from.first, to.first).second) continue;
        if (!from.detailed && ++from_sliver[{leaving, from.first}] > most_edges_from_sliver) continue;
        if (!from.detailed && !to.detailed && leaving + 1 != row) continue;
        add_route(leaving, from, row, to,
                  stroke_of(link, row, item, !from.detailed && (!to.detailed || item.links.size() > 2)));
      }
    }
  }

  // An edge that skips rows runs down beside their cells.
  void add_route(std::size_t leaving, const ColumnSlot& from, std::size_t row, const ColumnSlot& to,
                 Stroke stroke) {
    const Point end{to.middle(), top_of(row)};
    Point at{from.middle(), top_of(row - 1) + cell_height_};
    if (leaving + 1 < row) {
      at.x = std::min(from.x + from.width + (from.detailed ? 3 : 0), area_.width - 1);
      Point beside{at.x, area_.y};
      if (leaving >= page_.first) {
        beside.y = top_of(leaving + 1);
        add_edge(drawing_, {from.middle(), top_of(leaving) + cell_height_}, beside, stroke);
      }
      drawing_.add(Line{beside, at, stroke});
    }
    add_edge(drawing_, at, end, stroke);
  }

  // What an idle cell still holds from an earlier round.
  [[nodiscard]] std::pair<std::size_t, const TreeItem*> carried(std::size_t row,
                                                                const ColumnSlot& slot) const {
    if (tree_.axes[tree_.rows[row].axis].kind != TreeAxis::Kind::cells) return {row, nullptr};
    for (std::size_t earlier = row; earlier-- > 0;) {
      if (tree_.rows[earlier].axis != tree_.rows[row].axis) continue;
      if (const TreeItem* item = item_in(tree_.rows[earlier], slot)) return {earlier, item};
    }
    return {row, nullptr};
  }

  void add_slot(std::size_t number, const ColumnSlot& slot) {
    const TreeRow& row = tree_.rows[number];
    const TreeItem* item = item_in(row, slot);
    const bool done = item != nullptr && item->step <= input_.step;
    // Idle cells fill in with the working ones, or they would tell in advance which is which.
    const bool row_shows = first_step_of(number) <= input_.step;
    const auto [source, shown] =
        item != nullptr || !row_shows ? std::pair(number, item) : carried(number, slot);
    const bool visible = shown != nullptr && shown->step <= input_.step;
    const bool working = done && (item->used || row.kind != RowKind::combine) && item->thread;

    ValueCell cell{.rect = {slot.x, top_of(number), slot.width, cell_height_}, .emphasis = Emphasis::faded};
    cell.tooltip = slot_tooltip(input_.replay, tree_, row, slot, done ? item : nullptr, input_.step);
    if (working) {
      cell.thread = item->thread->thread;
      cell.block = item->thread->block;
    }
    if (done && (working || !item->thread))
      cell.emphasis = is_current(number) ? Emphasis::strong : Emphasis::normal;
    if (visible && slot.detailed) {
      const std::optional<TypedValue> value =
          value_at(input_.replay, tree_, tree_.rows[source], *shown, input_.step);
      cell.placeholder = "?";
      if (value && !(shown->unwritten && tree_.rows[source].kind == RowKind::input)) {
        cell.scalar = value->scalar;
        cell.value = value->bits;
      }
    }
    cell.badge = cell_height_ >= least_badged_height && cell.thread &&
                 badge_width(style_, *cell.thread) <= slot.width + 4;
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
    for (const TreeLink& link : item.links) {
      if (link.step <= input_.step) step = std::max(step, link.step);
    }
    return step;
  }

  [[nodiscard]] std::uint32_t first_step_of(std::size_t row) {
    const auto [entry, fresh] = first_steps_.try_emplace(row);
    if (fresh) entry->second = std::ranges::min_element(tree_.rows[row].items, {}, &TreeItem::step)->step;
    return entry->second;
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
               std::clamp(cell_height_ / 2, 12.0F, 22.0F));
  }

  // One that several threads add to belongs to none of them.
  void add_shared_cell(const ValueCell& cell) {
    drawing_.add(Box{cell.rect,
                     theme_.panel,
                     {theme_.text, cell.emphasis == Emphasis::strong ? 2.5F : 1.5F},
                     std::min(6.0F, cell_height_ / 4)});
    add_value(cell, cell.rect.inset(3, 1), theme_.text);
    drawing_.hits.push_back({.rect = cell.rect, .tooltip = cell.tooltip});
  }

  // A block's result has the block's number and outline, and a click shows that block's tree.
  void add_block_cell(const ValueCell& cell, bool strong) {
    const Colour colour = strong ? theme_.accent : theme_.muted;
    drawing_.add(Box{cell.rect,
                     strong ? theme_.wash(colour) : theme_.panel,
                     {colour, 1.5F, block_dash(cell.block)},
                     std::min(6.0F, cell_height_ / 4)});
    Rect room = cell.rect.inset(3, 1);
    const std::string name = fmt::format("block {}", cell.block);
    const std::string label =
        style_.fonts.width(name, font::badge) + 8 <= cell.rect.width ? name : fmt::format("b{}", cell.block);
    const float width = style_.fonts.width(label, font::badge) + 11;
    const bool badged = cell_height_ >= least_badged_height && width <= cell.rect.width + 4;
    if (badged) room.cut_top(cell_height_ < 36 ? 6 : 2);
    add_value(cell, room, theme_.text);
    if (badged) {
      const Rect pill{cell.rect.x - 5, cell.rect.y - (badge_height / 2), width, badge_height};
      drawing_.add(Box{pill, colour, {}, badge_height / 2});
      drawing_.add(Text{pill.centre(), label, font::badge, theme_.on_accent, Align::centre});
    }
    drawing_.hits.push_back({.rect = cell.rect, .tooltip = cell.tooltip, .block = cell.block});
  }

  // A cross under each place where data is left behind, once the launch has had its chance to use it.
  void add_dead_ends(std::size_t row) {
    if (first_step_of(tree_.rows.size() - 1) > input_.step) return;
    float last = 0;
    for (const TreeItem& item : tree_.rows[row].items) {
      const float x = slots_of(row).slot_of(item.column).middle();
      const float reach = std::clamp(gap_ / 6, 2.5F, 5.0F);
      if (!item.dead_end || x < last + (2 * reach) + 2 || x + reach > area_.width) continue;
      last = x;
      const float y = top_of(row) + cell_height_ + reach + 3;
      const Stroke stroke{theme_.error, 2};
      drawing_.add(Line{{x - reach, y - reach}, {x + reach, y + reach}, stroke});
      drawing_.add(Line{{x - reach, y + reach}, {x + reach, y - reach}, stroke});
    }
  }

  const ViewInput& input_;
  const Style& style_;
  const Theme& theme_;
  const Tree& tree_;
  Drawing drawing_;
  Rect area_;  // Of the rows.
  Page page_;
  std::vector<AxisSlots> axes_;
  std::map<std::size_t, std::uint32_t> first_steps_;
  std::size_t current_ = 0;
  std::uint32_t latest_link_ = 0;  // The step of the current row's newest edges.
  float cell_height_ = 0;
  float gap_ = 0;
  float overhang_ = 0;
  bool ticks_below_ = false;
  bool barrier_named_ = false;
};

}  // namespace

Drawing draw_tree(const ViewInput& input, const Forest& forest) {
  const Tree& tree = forest.trees.at(input.replay.steps().at(input.step).launch);
  if (!input.replay.is_recorded(tree.launch, tree.block)) {
    return draw_message(input.style, input.frame, "No block of this launch was recorded.");
  }
  if (tree.rows.empty()) {
    return draw_message(
        input.style, input.frame,
        fmt::format("Block {} writes nothing to shared or global memory, so there is no flow to draw.",
                    tree.block));
  }
  return TreePainter(input, tree).paint();
}

}  // namespace warpwalk
