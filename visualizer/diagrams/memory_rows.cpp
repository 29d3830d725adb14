#include "visualizer/diagrams/memory_view.hpp"

#include <algorithm>
#include <bit>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/memory_cells.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float index_label_height = 17;
constexpr float cell_gap = 6;

bool reaches_before(const ShownArray& shown) {
  return std::ranges::any_of(shown.skipped,
                             [](const SkippedAccess& each) { return each.access.element < 0; });
}

bool reaches_past(const ShownArray& shown) {
  return std::ranges::any_of(shown.skipped, [&](const SkippedAccess& each) {
    return each.access.element >= static_cast<std::int64_t>(shown.array->length());
  });
}

class RowsPainter : ViewPainter {
 public:
  RowsPainter(Drawing& drawing, const ViewInput& input, const WrappedArray& wrapped)
      : ViewPainter(drawing, input), wrapped_(wrapped), cells_(drawing, input, shown_) {}

  void paint(Rect room) {
    Rect heading = room.cut_top(array_heading_height);
    cells_.add_name(heading);
    const bool paged = page_.size() < shown_.slots();
    if (paged) add_ways_on(heading, room.cut_top(overview_height));
    cells_.add_description(heading);

    room.cut_left(badge_overhang + (reaches_before(shown_) ? pitch_ : 0));
    area_ = room;
    for (std::uint64_t slot = page_.first; slot < page_.end; ++slot) {
      const Rect rect = rect_at(slot - page_.first);
      cells_.add_slot(rect, slot, true);
      flag_hit(drawing_, theme_, drawing_.hits.size() - 1, flag_within(shown_.flags, slot, slot + 1));
      add_under(rect, slot_label(*shown_.array, slot), theme_.muted);
    }
    add_outside();
    if (paged) add_zoom_areas();
  }

 private:
  [[nodiscard]] Rect rect_at(std::uint64_t place) const {
    const std::uint64_t row = place / wrapped_.columns;
    return {area_.x + (static_cast<float>(place % wrapped_.columns) * pitch_),
            area_.y + (static_cast<float>(row) * wrapped_.row_height()) + badge_room, wrapped_.cell.width,
            wrapped_.cell.height};
  }

  void add_ways_on(Rect& heading, Rect bar) {
    const auto go = [&](std::uint64_t slot) { return PageTurn{shown_.key(), slot}; };
    add_stepper(drawing_, style_, heading, page_, shown_.slots(),
                shown_.array->element.fields.size() > 1 ? "values" : "", go);
    add_hidden_flags(drawing_, style_, heading,
                     tile_flags(shown_.flags, shown_.shape(), 1, page_, {0, 1}, {0, 1}).hidden, go);
    add_overview(drawing_, theme_, bar,
                 {.space = shown_.shape(),
                  .columns = page_,
                  .fold = [&](const Patch& patch) { return cells_.fold(patch); },
                  .name = [&](std::uint64_t slot) { return cells_.name(slot); },
                  .go = go},
                 shown_.flags);
  }

  // One for each row, so that the wheel zooms about the cell under it. The last is the one that keys take.
  void add_zoom_areas() {
    const std::uint64_t rows = divide_up(page_.size(), wrapped_.columns);
    const std::uint64_t anchored = (std::min(anchor_, page_.end - 1) - page_.first) / wrapped_.columns;
    for (std::uint64_t k = 1; k <= rows; ++k) {
      const std::uint64_t place = (anchored + k) % rows * wrapped_.columns;
      drawing_.zoom_areas.push_back(
          {{area_.x, rect_at(place).y - badge_room,
            (static_cast<float>(wrapped_.columns) * pitch_) - cell_gap, wrapped_.row_height()},
           shown_.key(),
           {static_cast<double>(page_.first + place), static_cast<double>(wrapped_.columns)},
           static_cast<double>(shown_.slots()),
           1,
           anchor_});
    }
  }

  void add_under(Rect rect, std::string_view caption, Colour colour) {
    label({rect.x - 2, rect.bottom() + 1, rect.width + 4, index_label_height - 1}, caption, font::index,
          colour, Align::centre);
  }

  void add_outside() {
    const auto add = [&](Rect rect, const SkippedAccess& skipped) {
      cells_.add_skipped(rect, skipped);
      add_under(rect, std::to_string(skipped.access.element), theme_.error);
    };
    const auto& skipped = cells_.skipped();
    const auto inside = skipped.lower_bound(0);
    Rect rect = rect_at(0);
    rect.x -= pitch_;
    if (page_.first == 0 && inside != skipped.begin()) add(rect, std::prev(inside)->second);
    if (page_.end < shown_.slots()) return;
    if (page_.size() > 0) rect = rect_at(page_.size() - 1);
    for (auto past = skipped.lower_bound(static_cast<std::int64_t>(shown_.array->length()));
         past != skipped.end(); ++past) {
      rect.x += pitch_;
      if (rect.right() > area_.right()) break;
      add(rect, past->second);
    }
  }

  const WrappedArray& wrapped_;
  const ShownArray& shown_ = *wrapped_.shown;
  ArrayCells cells_;
  std::uint64_t anchor_ = anchor_of(input_.selection, shown_.key(), shown_.focus.value_or(0));
  Interval page_ = page_around(anchor_, (wrapped_.rows * wrapped_.columns), shown_.slots());
  float pitch_ = wrapped_.cell.width + cell_gap;
  Rect area_;
};

}  // namespace

float WrappedArray::row_height() const { return badge_room + cell.height + index_label_height; }

float WrappedArray::height() const {
  return array_heading_height + (rows < rows_wanted() ? overview_height : 0) +
         (static_cast<float>(rows) * row_height());
}

void WrappedArray::fit(Size least_cell, float width) {
  // Larger cells set their values in larger type.
  cell = {std::max(least_cell.width, shown->least_width * std::max(least_cell.height / 32, 1.0F)),
          least_cell.height};
  const auto fitting =
      static_cast<std::uint64_t>((width - badge_overhang + cell_gap - 1) / (cell.width + cell_gap));
  const std::uint64_t outside = std::uint64_t{reaches_before(*shown)} + std::uint64_t{reaches_past(*shown)};
  columns = std::max(fitting, outside + 1) - outside;
  rows = 1;
  if (shown->slots() <= columns) return;

  // Rows break where the array's elements do, or else at a round number.
  const std::uint64_t fields = shown->array->element.fields.size();
  const std::uint64_t unit = fields > 1 ? fields : std::min<std::uint64_t>(std::bit_floor(columns), 4);
  if (unit <= columns) columns -= columns % unit;
}

void add_wrapped_array(Drawing& drawing, const ViewInput& input, const WrappedArray& wrapped, Rect room) {
  if (wrapped.rows < wrapped.rows_wanted() && input.selection.zooms.contains(wrapped.shown->key())) {
    add_table(drawing, input, *wrapped.shown, room);
  } else {
    RowsPainter(drawing, input, wrapped).paint(room);
  }
}

}  // namespace warpwalk::diagrams
