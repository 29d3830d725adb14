#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/tree_layout.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr int most_edges_from_sliver = 2;

// A value may be fetched long before it is stored. Until then its edge would end at an empty cell.
std::uint32_t arrival(const replay::TreeLink& link, const TreeItem& item) {
  return std::max(link.step, item.step);
}

class EdgePainter : ViewPainter {
 public:
  EdgePainter(Drawing& drawing, const ViewInput& input, const TreeLayout& layout)
      : ViewPainter(drawing, input), layout_(layout), tree_(layout.tree) {
    for (const TreeItem& item : tree_.rows[layout.current].items) {
      for (const replay::TreeLink& link : item.links) {
        const std::uint32_t step = arrival(link, item);
        if (step <= input.step) latest_link_ = std::max(latest_link_, step);
      }
    }
  }

  void add_edges(std::size_t row) {
    std::set<std::tuple<std::size_t, std::uint32_t, std::uint32_t>> drawn;
    std::map<std::pair<std::size_t, std::uint32_t>, int> from_sliver;
    for (const TreeItem& item : tree_.rows[row].items) {
      if (!item.used) continue;
      const ColumnSlot& to = layout_.slots_of(row).slot_of(item.column);
      for (const replay::TreeLink& link : item.links) {
        if (arrival(link, item) > input_.step) continue;
        const std::size_t leaving = leaving_row(link, row);
        const ColumnSlot& from =
            layout_.slots_of(link.row).slot_of(tree_.rows[link.row].items[link.item].column);
        if (!drawn.emplace(leaving, from.first, to.first).second) continue;
        // Every cell that shows its value keeps an edge from the columns out of sight.
        const bool spare = !from.detailed && !(from.beyond && to.detailed);
        if (spare && ++from_sliver[{leaving, from.first}] > most_edges_from_sliver) continue;
        if (!from.detailed && !to.detailed && leaving + 1 != row) continue;
        add_route(leaving, from, row, to,
                  stroke_of(link, row, item, !from.detailed && (!to.detailed || item.links.size() > 2)));
        if (arrival(link, item) == input_.step) add_motion(link, leaving, from, row, to);
      }
    }
  }

 private:
  // A cell keeps its value through later rounds, so an edge may leave from the last row that still shows it.
  [[nodiscard]] std::size_t leaving_row(const replay::TreeLink& link, std::size_t target) const {
    const TreeRow& source = tree_.rows[link.row];
    const std::uint32_t column = source.items[link.item].column;
    std::size_t leaving = link.row;
    if (tree_.axes[source.axis].kind != TreeAxis::Kind::cells) return leaving;
    for (std::size_t row = link.row + 1; row < target; ++row) {
      if (tree_.rows[row].axis != source.axis) continue;
      if (!items_in(tree_.rows[row], {column, column + 1}).empty()) break;
      leaving = row;
    }
    return leaving;
  }

  [[nodiscard]] Stroke stroke_of(const replay::TreeLink& link, std::size_t row, const TreeItem& item,
                                 bool thin) const {
    const bool strong = layout_.is_current(row) && arrival(link, item) == latest_link_ &&
                        (tree_.rows[row].kind != RowKind::atomic || item.links.size() <= 8);
    const bool by_block = tree_.rows[row].kind == RowKind::atomic && tree_.rows[link.row].of_blocks;
    Colour colour = item.reaches_result ? theme_.thread(link.thread.thread) : theme_.faint;
    if (by_block && link.thread.block != tree_.block) colour = theme_.faint;
    if (!strong || thin) colour.alpha = thin && !layout_.is_current(row) ? 110 : 170;
    const float width = strong ? std::min(layout_.cell_height / 11, 3.5F) : 1.6F;
    return {colour, thin ? 1 : std::max(width, 1.6F),
            link.weak && !thin && item.links.size() <= 2 ? Dash::dashed : Dash::solid};
  }

  // An edge that skips rows runs down beside their cells.
  void add_route(std::size_t leaving, const ColumnSlot& from, std::size_t row, const ColumnSlot& to,
                 Stroke stroke) {
    const Point end{to.middle(), layout_.top_of(row)};
    Point at{from.middle(), layout_.top_of(row - 1) + layout_.cell_height};
    if (leaving + 1 < row) {
      at.x = std::min(from.x + from.width + (from.detailed ? 3 : 0), layout_.area.width - 1);
      Point beside{at.x, layout_.area.y};
      if (leaving >= layout_.page.first) {
        beside.y = layout_.top_of(leaving + 1);
        drawing_.add(
            edge_between({from.middle(), layout_.top_of(leaving) + layout_.cell_height}, beside, stroke));
      }
      drawing_.add(Line{beside, at, stroke});
    }
    drawing_.add(edge_between(at, end, stroke));
  }

  void add_motion(const replay::TreeLink& link, std::size_t leaving, const ColumnSlot& from, std::size_t row,
                  const ColumnSlot& to) {
    const bool in_sight = leaving >= layout_.page.first;
    const Point start{from.middle(),
                      in_sight ? layout_.top_of(leaving) + layout_.cell_height : layout_.area.y};
    ValueMotion motion{
        edge_between(start, {to.middle(), layout_.top_of(row)}, {theme_.thread(link.thread.thread), 2})};
    const TreeRow& source = tree_.rows[link.row];
    const TreeItem& item = source.items[link.item];
    if (from.detailed && to.detailed) {
      const std::optional<TypedValue> value = value_at(input_.replay, tree_, source, item, link.step);
      const bool known = value && !(item.unwritten && source.kind == RowKind::input);
      motion.value = known ? moving_text(style_, *value, std::min(from.width, to.width)) : "?";
    }
    drawing_.motions.push_back(std::move(motion));
  }

  const TreeLayout& layout_;
  const Tree& tree_;
  std::uint32_t latest_link_ = 0;  // The step of the current row's newest edges.
};

}  // namespace

void add_tree_edges(Drawing& drawing, const ViewInput& input, const TreeLayout& layout) {
  EdgePainter painter(drawing, input, layout);
  for (std::size_t row = layout.page.first + 1; row < layout.page.end; ++row) painter.add_edges(row);
}

}  // namespace warpwalk::diagrams
