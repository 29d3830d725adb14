#include "visualizer/diagrams/memory_view.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/memory_cells.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr std::array<Size, 5> cell_sizes{{{84, 60}, {64, 46}, {52, 38}, {42, 32}, {35, 28}}};
constexpr float memory_legend_height = 24;
constexpr float table_gap = 14;
constexpr std::uint64_t short_array = 16;

// The arrays of one page. Tables stand side by side, above the flat arrays.
struct ArrayPage {
  std::vector<const ShownArray*> tables;
  std::vector<WrappedArray> flat;

  void add(const ShownArray& shown, float width) {
    if (shown.is_table()) {
      tables.push_back(&shown);
    } else {
      flat.emplace_back(WrappedArray{&shown}).fit(cell_sizes.back(), width);
    }
  }

  [[nodiscard]] float flat_height() const {
    float height = 0;
    for (const WrappedArray& wrapped : flat) height += wrapped.height();
    return height;
  }
};

std::uint64_t most_tables_across(float width) {
  return static_cast<std::uint64_t>(std::max((width + table_gap) / (least_table.width + table_gap), 1.0F));
}

// Pages take as many arrays as fit at their smallest. Returns the one that holds array `anchor`.
std::pair<Interval, ArrayPage> page_with(std::span<const ShownArray> arrays, std::uint64_t anchor,
                                         Size room) {
  Interval page;
  ArrayPage contents;
  while (page.end < arrays.size()) {
    ArrayPage fuller = contents;
    fuller.add(arrays[page.end], room.width);
    const auto rows = static_cast<float>(divide_up(fuller.tables.size(), most_tables_across(room.width)));
    if (page.size() == 0 || fuller.flat_height() + (rows * least_table.height) <= room.height) {
      contents = std::move(fuller);
      ++page.end;
    } else if (page.holds(anchor)) {
      break;
    } else {
      page.first = page.end;
      contents = {};
    }
  }
  return {page, std::move(contents)};
}

// Deals out rows until the room is full, to the short arrays first. Returns whether every cell found a place.
bool share_rows(std::span<WrappedArray> arrays, Size cell, Size room) {
  for (WrappedArray& wrapped : arrays) {
    wrapped.fit(cell, room.width);
    room.height -= wrapped.height();
  }
  const auto deal_row = [&](WrappedArray& wrapped) {
    if (wrapped.rows >= wrapped.rows_wanted() || room.height < wrapped.row_height()) return false;
    room.height += wrapped.height();
    ++wrapped.rows;
    room.height -= wrapped.height();
    return true;
  };
  for (WrappedArray& wrapped : arrays) {
    for (bool dealt = wrapped.shown->slots() <= short_array; dealt;) dealt = deal_row(wrapped);
  }
  for (bool dealt = true; dealt;) {
    dealt = false;
    for (WrappedArray& wrapped : arrays) dealt = deal_row(wrapped) || dealt;
  }
  return room.height >= 0 && std::ranges::all_of(arrays, [](const WrappedArray& wrapped) {
           return wrapped.rows >= wrapped.rows_wanted();
         });
}

// The largest cells that show everything; better still if no array has to wrap.
void choose_sizes(std::span<WrappedArray> arrays, Size room) {
  for (const Size cell : cell_sizes) {
    if (share_rows(arrays, cell, room) &&
        std::ranges::all_of(arrays, [](const WrappedArray& wrapped) { return wrapped.rows == 1; })) {
      return;
    }
  }
  for (const Size cell : cell_sizes) {
    if (share_rows(arrays, cell, room)) return;
  }
}

struct Panels {
  std::uint64_t across = 1;
  Size each;
  std::vector<float> heights;  // Of each row of them.
};

// So many side by side that most tables are whole, then most can be read, then their cells are largest.
Panels arrange_tables(const ViewInput& input, std::span<const ShownArray* const> tables, Size room) {
  Panels best;
  std::tuple<int, int, float> best_merit{-1, 0, 0};
  const std::uint64_t most = std::min<std::uint64_t>(most_tables_across(room.width), tables.size());
  for (std::uint64_t across = 1; across <= most; ++across) {
    const std::uint64_t down = divide_up(tables.size(), across);
    Panels panels{across,
                  {((room.width + table_gap) / static_cast<float>(across)) - table_gap,
                   room.height / static_cast<float>(down)},
                  std::vector<float>(down)};
    if (panels.each.height < least_table.height && across < most) continue;
    std::tuple<int, int, float> merit{0, 0, 0};
    for (std::size_t k = 0; k < tables.size(); ++k) {
      const TableFit fit = fit_table(input, *tables[k], {panels.each.width, panels.each.height - 4});
      panels.heights[k / across] = std::max(panels.heights[k / across], fit.height + 4);
      if (!fit.whole) continue;
      auto& [whole, readable, size] = merit;
      ++whole;
      readable += static_cast<int>(fit.readable);
      size += std::log(fit.cell_area);
    }
    if (merit <= best_merit) continue;
    best_merit = merit;
    best = std::move(panels);
  }
  return best;
}

void add_array_page(Drawing& drawing, const ViewInput& input, ArrayPage& contents, Rect room) {
  const Panels panels =
      arrange_tables(input, contents.tables, {room.width, room.height - contents.flat_height()});
  Rect row;
  for (std::size_t k = 0; k < contents.tables.size(); ++k) {
    if (k % panels.across == 0) row = room.cut_top(panels.heights[k / panels.across]);
    add_table(drawing, input, *contents.tables[k], {row.x, row.y, panels.each.width, row.height - 3.99F});
    row.cut_left(panels.each.width + table_gap);
  }
  choose_sizes(contents.flat, room.size());
  const float spare = room.height - contents.flat_height();
  for (const WrappedArray& wrapped : contents.flat) {
    add_wrapped_array(drawing, input, wrapped, room.cut_top(wrapped.height()));
    room.cut_top(std::floor(std::min(spare / static_cast<float>(contents.flat.size()), 22.0F)));
  }
}

}  // namespace

Drawing draw_memory(const ViewInput& input, const replay::LaunchSummary& summary,
                    std::span<const SkippedAccess> skipped) {
  const std::vector<ShownArray> arrays = gather_arrays(input, summary, skipped);
  if (arrays.empty()) return draw_message(input.style, input.frame, "This kernel has no arrays to show.");

  Drawing drawing{input.frame};
  Rect room{0, 0, input.frame.width, input.frame.height};
  Rect footer = room.cut_bottom(memory_legend_height);
  const auto followed = std::ranges::max_element(arrays, {}, [&](const ShownArray& shown) {
    return std::pair(selected_cell_in(input.selection, shown.id.region).has_value(), !shown.accesses.empty());
  });
  const std::uint64_t anchor =
      anchor_of(input.selection, "arrays", static_cast<std::uint64_t>(followed - arrays.begin()));
  auto [page, contents] = page_with(arrays, anchor, room.size());

  FindingFlags hidden;
  for (std::size_t k = 0; k < arrays.size(); ++k) {
    if (page.holds(k)) continue;
    for (const FindingFlag& flag : arrays[k].flags) hidden.push_back({k, flag.kind});
    if (!arrays[k].flags.empty()) continue;
    if (const auto other = flag_in_other_copy(input, *arrays[k].array, arrays[k].id))
      hidden.push_back({k, other->first});
  }
  const auto go = [](std::uint64_t array) { return PageTurn{"arrays", array}; };
  add_stepper(drawing, input.style, footer, page, arrays.size(), "arrays", go);
  add_hidden_flags(drawing, input.style, footer, hidden, go);
  add_memory_legend(drawing, input.style, footer);
  add_array_page(drawing, input, contents, room);
  add_memory_motions(drawing, input);
  return drawing;
}

}  // namespace warpwalk::diagrams
