#include "visualizer/diagrams/memory_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "kernels/trace/events.hpp"
#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/diagrams/pieces.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk {
namespace {

constexpr float heading_height = 25;
constexpr float overview_height = 11;
constexpr float badge_room = 10;
constexpr float label_height = 17;
constexpr float gap = 6;

enum class Look : std::uint8_t { untouched, earlier, read, written };

// Filled for a write and hollow for a read, so that the two differ without colour.
Box box_for(const Theme& theme, Rect rect, Look look, Colour colour, Dash dash) {
  const float radius = std::min(6.0F, rect.height / 4);
  switch (look) {
    case Look::written: return {rect, colour, {mix(colour, theme.text, 0.55F), 2, dash}, radius};
    case Look::read: return {rect, theme.panel, {colour, 3, dash}, radius};
    case Look::earlier: return {rect, theme.tint(colour), {colour, 1.25F, dash}, radius};
    case Look::untouched: break;
  }
  return {rect, theme.inset, {theme.outline, 1.25F}, radius};
}

struct Marking {
  Look look = Look::untouched;
  ThreadId thread;
};

Marking marking_of(const Cell& cell, std::uint32_t step) {
  if (cell.writer && cell.writer->step == step) return {Look::written, cell.writer->thread};
  if (cell.reader && cell.reader->step == step) return {Look::read, cell.reader->thread};
  if (cell.writer) return {Look::earlier, cell.writer->thread};
  if (cell.reader) return {Look::earlier, cell.reader->thread};
  return {};
}

bool reaches_before(const ShownArray& shown) {
  return std::ranges::any_of(shown.skipped,
                             [](const SkippedAccess& each) { return each.access.element < 0; });
}

bool reaches_past(const ShownArray& shown) {
  return std::ranges::any_of(shown.skipped, [&](const SkippedAccess& each) {
    return each.access.element >= static_cast<std::int64_t>(shown.array->length());
  });
}

class ArrayPainter {
 public:
  ArrayPainter(Drawing& drawing, const ViewInput& input, const ShownArray& shown)
      : drawing_(drawing),
        input_(input),
        style_(input.style),
        theme_(input.style.theme),
        shown_(shown),
        array_(*shown.array),
        fields_(array_.element.fields.size()),
        launch_(input.replay.launch(input.replay.steps().at(input.step).launch)) {
    for (const SkippedAccess& each : shown.skipped) {
      if (each.step <= input.step) skipped_.insert_or_assign(each.access.element, each);
    }
  }

  void paint(Rect room) {
    const Page page = choose_page(input_.selection, fmt::format("array {}", shown_.id.region), shown_.slots(),
                                  shown_.rows * shown_.columns, shown_.focus.value_or(0));
    add_heading(room.cut_top(heading_height), page);
    if (page.count > 1) add_overview(room.cut_top(overview_height).inset(1, 2), page);

    const float pitch = shown_.cell.width + gap;
    room.cut_left(badge_overhang + (reaches_before(shown_) ? pitch : 0));
    const auto rect_at = [&](std::uint64_t place) {
      const std::uint64_t row = place / shown_.columns;
      return Rect{room.x + (static_cast<float>(place % shown_.columns) * pitch),
                  room.y + (static_cast<float>(row) * shown_.row_height()) + badge_room, shown_.cell.width,
                  shown_.cell.height};
    };
    const auto inside = skipped_.lower_bound(0);
    Rect rect = rect_at(0);
    rect.x -= pitch;
    if (page.first == 0 && inside != skipped_.begin()) add_skipped(rect, std::prev(inside)->second);
    for (std::uint64_t slot = page.first; slot < page.end; ++slot) {
      rect = rect_at(slot - page.first);
      add_slot(rect, slot);
    }
    if (page.end < page.total) return;
    for (auto past = skipped_.lower_bound(static_cast<std::int64_t>(array_.length())); past != skipped_.end();
         ++past) {
      rect.x += pitch;
      if (rect.right() > room.right()) break;
      add_skipped(rect, past->second);
    }
  }

 private:
  [[nodiscard]] Cell cell_at(std::uint64_t slot) const {
    return input_.replay.memory().cell(input_.step, shown_.id, slot / fields_,
                                       static_cast<std::uint32_t>(slot % fields_));
  }

  [[nodiscard]] std::string description() const {
    std::string text = array_.element.name;
    for (const std::uint64_t extent : array_.extents) text += fmt::format("[{}]", extent);
    switch (array_.space) {
      case Space::global: return text + ", global memory";
      case Space::constant: return text + ", constant memory";
      case Space::shared:
        return text + ", shared memory of block " + position_text(launch_.config.grid, shown_.id.owner.block);
      case Space::local: break;
    }
    return text + ", local to " + thread_text(launch_.config, shown_.id.owner);
  }

  void add_heading(Rect room, const Page& page) {
    add_pager(drawing_, style_, room, page, fields_ > 1 ? "values" : "");
    room.cut_left(add_label(drawing_, style_, room, array_.name, font::heading, theme_.text) + 10);
    if (!skipped_.empty()) {
      std::string text = "skipped: " + element_text(array_, skipped_.begin()->first);
      if (skipped_.size() > 1) text += ", " + element_text(array_, std::next(skipped_.begin())->first);
      if (skipped_.size() > 2) text += " and more";
      room.cut_right(add_label(drawing_, style_, room, text, font::label, theme_.error, Align::right) + 12);
    }
    room.cut_left(add_label(drawing_, style_, room, description(), font::label, theme_.muted) + 12);

    const auto has = [&](AccessKind kind) {
      return std::ranges::count(shown_.accesses, kind, &Access::kind) > 0;
    };
    std::string doing = has(AccessKind::load) ? "read" : "";
    if (has(AccessKind::store)) doing = doing.empty() ? "written" : "read and written";
    if (has(AccessKind::atomic)) doing = "changed atomically";
    const float width = style_.fonts.width(doing, font::note) + 16;
    if (doing.empty() || width > room.width) return;
    const Rect tag = room.cut_left(width).inset(0, 3);
    drawing_.add(Box{tag, theme_.current_line, {}, tag.height / 2});
    add_label(drawing_, style_, tag, doing, font::note, theme_.text, Align::centre);
  }

  // The whole array as one thin bar, with a frame around the page. A click goes there.
  void add_overview(Rect bar, const Page& page) {
    const auto samples = std::min(static_cast<std::uint64_t>(bar.width / 4), page.total);
    const float width = bar.width / static_cast<float>(samples);
    drawing_.add(Box{bar, theme_.border});
    for (std::uint64_t k = 0; k < samples; ++k) {
      const std::uint64_t slot = k * page.total / samples;
      const Rect piece{bar.x + (static_cast<float>(k) * width), bar.y, width, bar.height};
      const Marking marking = marking_of(cell_at(slot), input_.step);
      if (marking.look != Look::untouched) {
        const Colour colour = theme_.thread(marking.thread.thread);
        drawing_.add(Box{piece, marking.look == Look::earlier ? mix(theme_.panel, colour, 0.45F) : colour});
      }
      drawing_.hits.push_back(
          {.rect = piece.inset(0, -2),
           .tooltip = "Go to " + element_text(array_, static_cast<std::int64_t>(slot / fields_)),
           .turn = PageTurn{page.key, slot / (shown_.rows * shown_.columns)}});
    }
    const float scale = bar.width / static_cast<float>(page.total);
    const float length = std::max(static_cast<float>(page.size()) * scale, 5.0F);
    const float left = std::min(bar.x + (static_cast<float>(page.first) * scale), bar.right() - length);
    drawing_.add(Box{{left, bar.y - 2, length, bar.height + 4}, {}, {theme_.text, 1.5F}, 2});
  }

  [[nodiscard]] std::string touch_text(const char* verb, const Touch& touch) const {
    const Launch& launch = input_.replay.launch(input_.replay.steps().at(touch.step).launch);
    return fmt::format("\n{} by {} in {}", verb, thread_text(launch.config, touch.thread),
                       touch.step == input_.step ? "this step" : fmt::format("step {}", touch.step + 1));
  }

  [[nodiscard]] std::string tooltip_for(std::uint64_t slot, const Cell& cell) const {
    const Field& field = array_.element.fields[slot % fields_];
    std::string text = element_text(array_, static_cast<std::int64_t>(slot / fields_)) + field.path;
    switch (cell.status) {
      case CellStatus::written:
        text += " = " + value_text(input_.replay.trace(), launch_, {cell.scalar, cell.bits});
        break;
      case CellStatus::unwritten: text += ": nothing has written it"; break;
      case CellStatus::unknown: text += ": not known, since blocks that were not recorded change it"; break;
    }
    if (cell.writer) text += touch_text("written", *cell.writer);
    if (cell.reader && cell.reader != cell.writer) text += touch_text("read", *cell.reader);

    const auto offset = static_cast<std::int64_t>((slot / fields_ * array_.element.size) + field.offset);
    std::size_t writes = 0;
    bool differs = false;
    for (const Access& access : shown_.accesses) {
      if (access.offset != offset) continue;
      writes += static_cast<std::size_t>(access.kind != AccessKind::load);
      differs = differs || access.differs;
    }
    if (writes > 1) text += fmt::format("\nthis block writes it {} times in this step", writes);
    if (differs) text += "\na thread really read another value: the threads ran in another order";
    return text;
  }

  void add_under(Rect rect, std::string_view label, Colour colour) {
    add_label(drawing_, style_, {rect.x - 2, rect.bottom() + 1, rect.width + 4, label_height - 1}, label,
              font::index, colour, Align::centre);
  }

  void add_corner_badge(Rect rect, std::uint32_t thread, bool strong) {
    const float width = badge_width(style_, thread);
    const Rect pill{rect.x - 5, rect.y - (badge_height / 2) - 1, width, badge_height};
    drawing_.add(Box{pill.inset(-1, -1), theme_.panel, {}, badge_height / 2});
    add_badge(drawing_, style_, pill.centre(), thread, strong);
  }

  void add_slot(Rect rect, std::uint64_t slot) {
    const Cell cell = cell_at(slot);
    const auto [look, thread] = marking_of(cell, input_.step);
    const Colour colour = theme_.thread(thread.thread);
    drawing_.add(box_for(theme_, rect, look, colour, block_dash(thread.block)));
    Rect inside = rect.inset(3, 2);
    inside.cut_top(rect.height < 40 ? 4 : 0);
    if (cell.status == CellStatus::written) {
      add_number(drawing_, style_, inside, cell.scalar, cell.bits,
                 look == Look::written ? theme_.ink_on(colour) : theme_.text,
                 std::min(rect.height / 2, 22.0F));
    } else {
      add_label(drawing_, style_, inside, cell.status == CellStatus::unwritten ? "?" : "n/a", font::label,
                look == Look::read ? theme_.error : theme_.faint, Align::centre);
    }
    add_under(rect, slot_label(array_, slot), theme_.muted);

    const Field& field = array_.element.fields[slot % fields_];
    const auto offset = static_cast<std::int64_t>((slot / fields_ * array_.element.size) + field.offset);
    Hit hit{.rect = rect,
            .tooltip = tooltip_for(slot, cell),
            .cell = bytes_ref(array_, shown_.id, offset, size_of(field.scalar))};
    if (look != Look::untouched) {
      const bool chosen = input_.selection.block == thread.block && input_.selection.thread == thread.thread;
      add_corner_badge(rect, thread.thread, look != Look::earlier || chosen);
      hit.block = thread.block;
      hit.thread = thread.thread;
    }
    drawing_.hits.push_back(std::move(hit));
  }

  void add_skipped(Rect rect, const SkippedAccess& skipped) {
    const Access& access = skipped.access;
    const bool now = skipped.step == input_.step;
    drawing_.add(Box{rect, theme_.wash(theme_.error), {theme_.error, now ? 3 : 1.25F}, 6});
    const Point at{rect.centre().x, rect.centre().y + 2};
    drawing_.add(Line{{at.x - 6, at.y - 6}, {at.x + 6, at.y + 6}, {theme_.error, 2}});
    drawing_.add(Line{{at.x - 6, at.y + 6}, {at.x + 6, at.y - 6}, {theme_.error, 2}});
    add_under(rect, std::to_string(access.element), theme_.error);
    add_corner_badge(rect, access.thread.thread, now);
    drawing_.hits.push_back(
        {rect,
         fmt::format("{} is outside the array\n{} tried to {} it in step {}; that was skipped",
                     element_text(array_, access.element), thread_text(launch_.config, access.thread),
                     access.kind == AccessKind::load ? "read" : "write", skipped.step + 1),
         access.thread.block, access.thread.thread, std::nullopt,
         bytes_ref(array_, {access.region, access.thread}, access.offset, size_of(access.scalar))});
  }

  Drawing& drawing_;
  const ViewInput& input_;
  const Style& style_;
  const Theme& theme_;
  const ShownArray& shown_;
  const Array& array_;
  std::uint64_t fields_;
  const Launch& launch_;
  std::map<std::int64_t, SkippedAccess> skipped_;  // So far, by element.
};

}  // namespace

float ShownArray::row_height() const { return badge_room + cell.height + label_height; }

float ShownArray::height() const {
  return heading_height + (rows < rows_wanted() ? overview_height : 0) +
         (static_cast<float>(rows) * row_height());
}

void ShownArray::fit(Size least_cell, float width) {
  // Larger cells set their values in larger type.
  cell = {std::max(least_cell.width, least_width * std::max(least_cell.height / 32, 1.0F)),
          least_cell.height};
  const auto fitting = static_cast<std::uint64_t>((width - badge_overhang + gap - 1) / (cell.width + gap));
  const std::uint64_t outside = std::uint64_t{reaches_before(*this)} + std::uint64_t{reaches_past(*this)};
  columns = std::max(fitting, outside + 1) - outside;
  rows = 1;

  // Rows break where the array's own rows or elements do, or else at a round number.
  const std::uint64_t fields = array->element.fields.size();
  const std::uint64_t own_row = array->extents.size() > 1 ? array->extents.back() * fields : 0;
  if (own_row > 0 && own_row <= columns) {
    columns = own_row;
  } else if (slots() > columns) {
    const std::uint64_t unit = fields > 1 ? fields : std::min<std::uint64_t>(std::bit_floor(columns), 4);
    if (unit <= columns) columns -= columns % unit;
  }
}

std::string slot_label(const Array& array, std::uint64_t slot) {
  const std::uint64_t element = slot / array.element.fields.size();
  const std::string& path = array.element.fields[slot % array.element.fields.size()].path;
  if (array.extents.empty()) return path;
  if (array.extents.size() == 2 && array.extents[1] > 0) {
    return fmt::format("{},{}{}", element / array.extents[1], element % array.extents[1], path);
  }
  return fmt::format("{}{}", element, path);
}

void add_array(Drawing& drawing, const ViewInput& input, const ShownArray& shown, Rect room) {
  ArrayPainter(drawing, input, shown).paint(room);
}

void add_memory_legend(Drawing& drawing, const Style& style, Rect room) {
  constexpr std::array<std::pair<Look, const char*>, 4> entries{{{Look::written, "written now"},
                                                                 {Look::read, "read now"},
                                                                 {Look::earlier, "touched earlier"},
                                                                 {Look::untouched, "never written"}}};
  room.cut_left(2);
  for (const auto& [look, words] : entries) {
    if (room.width < 28 + style.fonts.width(words, font::note)) return;
    const Rect sample = room.cut_left(20).inset(0, 4);
    drawing.add(box_for(style.theme, sample, look, style.theme.muted, Dash::solid));
    if (look == Look::untouched)
      add_label(drawing, style, sample, "?", font::note, style.theme.faint, Align::centre);
    room.cut_left(7);
    room.cut_left(add_label(drawing, style, room, words, font::note, style.theme.muted) + 16);
  }
}

}  // namespace warpwalk
