#include "visualizer/diagrams/memory_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "kernels/trace/events.hpp"
#include "kernels/trace/expectation.hpp"
#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float least_value_height = 17;
constexpr float least_mark_size = 9;

enum class Look : std::uint8_t { untouched, earlier, read, written };

// Filled for a write and hollow for a read, so that the two differ without colour.
Box box_for(const Theme& theme, Rect rect, Look look, Colour colour, Dash dash) {
  const float side = std::min(rect.width, rect.height);
  const float radius = std::min(6.0F, side / 4);
  const bool small = side < 14;
  if (small) dash = Dash::solid;
  switch (look) {
    case Look::written:
      return {rect, colour, small ? Stroke{} : Stroke{mix(colour, theme.text, 0.55F), 2, dash}, radius};
    case Look::read: return {rect, theme.panel, {colour, std::clamp(side / 8, 1.0F, 3.0F), dash}, radius};
    case Look::earlier:
      if (small) return {rect, mix(theme.panel, colour, 0.35F), {}, radius};
      return {rect, theme.tint(colour), {colour, 1.25F, dash}, radius};
    case Look::untouched: break;
  }
  return small ? Box{rect, theme.border, {}, radius} : Box{rect, theme.inset, {theme.outline, 1.25F}, radius};
}

struct Marking {
  Look look = Look::untouched;
  replay::ThreadId thread;
};

Marking marking_of(const replay::Cell& cell, std::uint32_t step) {
  if (cell.writer && cell.writer->step == step) return {Look::written, cell.writer->thread};
  if (cell.reader && cell.reader->step == step) return {Look::read, cell.reader->thread};
  if (cell.writer) return {Look::earlier, cell.writer->thread};
  if (cell.reader) return {Look::earlier, cell.reader->thread};
  return {};
}

void add_corner_badge(Drawing& drawing, const Style& style, Rect rect, std::uint32_t thread, bool strong) {
  const Rect pill{rect.x - 5, rect.y - (badge_height / 2) - 1, badge_width(style, thread), badge_height};
  drawing.add(Box{pill.inset(-1, -1), style.theme.panel, {}, badge_height / 2});
  add_badge(drawing, style, pill.centre(), thread, strong);
}

void add_count_badge(Drawing& drawing, const Style& style, Rect rect, std::size_t threads) {
  const std::string text = fmt::format("×{}", threads);
  const Rect pill{rect.x - 5, rect.y - (badge_height / 2) - 1,
                  std::ceil(style.fonts.width(text, font::badge)) + 8, badge_height};
  drawing.add(Box{pill, style.theme.text, {}, badge_height / 2});
  drawing.add(Text{pill.centre(), text, font::badge, style.theme.panel, Align::centre});
}

std::string touch_text(const ViewInput& input, const char* verb, const replay::Touch& touch) {
  const Launch& launch = input.replay.launch(input.replay.steps().at(touch.step).launch);
  return fmt::format("\n{} by {} in {}", verb, thread_text(launch.config, touch.thread),
                     touch.step == input.step ? "this step" : fmt::format("step {}", touch.step + 1));
}

}  // namespace

ArrayCells::ArrayCells(Drawing& drawing, const ViewInput& input, const ShownArray& shown)
    : ViewPainter(drawing, input), shown_(shown) {
  for (const SkippedAccess& each : shown.skipped) {
    if (each.step <= input.step) skipped_.insert_or_assign(each.access.element, each);
  }
  for (const replay::Access& access : shown.accesses) {
    Traffic& traffic = traffic_[access.offset];
    if (access.differs) traffic.unexplained = access;
    if (access.kind == replay::AccessKind::load) {
      traffic.readers.insert(access.thread.thread);
    } else {
      ++traffic.writes;
    }
  }
}

const ArrayCells::Traffic& ArrayCells::traffic_at(std::uint64_t slot) const {
  static const Traffic none;
  const auto found = traffic_.find(offset_of(slots_ref(array_, shown_.id, slot, slot).address));
  return found == traffic_.end() ? none : found->second;
}

std::string ArrayCells::description() const {
  std::string text = array_.element.name;
  for (const std::uint64_t extent : array_.extents) text += fmt::format("[{}]", extent);
  if (array_.extents.size() == 1 && shown_.is_table())
    text += fmt::format(" in rows of {}", shown_.shape().width / fields_);
  switch (array_.space) {
    case Space::global: return text + ", global memory";
    case Space::constant: return text + ", constant memory";
    case Space::shared:
      return text + ", shared memory of block " +
             replay::position_text(launch_.config.grid, shown_.id.owner.block);
    case Space::local: break;
  }
  return text + ", local to " + thread_text(launch_.config, shown_.id.owner);
}

std::optional<std::pair<findings::FindingKind, replay::ThreadId>> flag_in_other_copy(
    const ViewInput& input, const Array& array, const replay::ArrayId& id) {
  for (const Finding& finding : input.findings) {
    if (finding.launch != input.launch_index()) continue;
    for (const CellRef& cell : finding.cells) {
      if (region_of(cell.address) == id.region && !lies_in_copy(array, id, cell))
        return std::pair(finding.kind, cell.owner);
    }
  }
  return std::nullopt;
}

void ArrayCells::add_name(Rect& room) const {
  drawing_.hits.push_back({.rect = room, .tooltip = array_.name + ": " + description()});
  room.cut_left(
      label({room.x, room.y, room.width / 2, room.height}, array_.name, font::heading, theme_.text) + 10);
  if (shown_.flags.empty()) add_other_copies(room);
}

void ArrayCells::add_other_copies(Rect& room) const {
  const auto other = flag_in_other_copy(input_, array_, shown_.id);
  if (!other) return;
  const auto [kind, owner] = *other;
  Hit go{.block = owner.block};
  std::string place = "block " + replay::position_text(launch_.config.grid, owner.block);
  if (array_.space == Space::local) {
    go.thread = owner.thread;
    place = thread_text(launch_.config, owner);
  }
  add_flag_link(drawing_, style_, room, kind, "in " + place, go);
}

void ArrayCells::add_description(Rect room) const {
  if (!skipped_.empty() && !shown_.is_table()) {
    std::string text = "skipped: " + replay::element_text(array_, skipped_.begin()->first);
    if (skipped_.size() > 1) text += ", " + replay::element_text(array_, std::next(skipped_.begin())->first);
    if (skipped_.size() > 2) text += " and more";
    room.cut_right(label(room, text, font::label, theme_.error, Align::right) + 12);
  }
  constexpr std::array spaces{"global", "constant", "shared", "local"};
  std::string text = description();
  if (text_width(text, font::note) > room.width) text = spaces.at(static_cast<std::size_t>(array_.space));
  const Font font = text_width(text, font::label) <= room.width ? font::label : font::note;
  room.cut_left(label(room, text, font, theme_.muted) + 12);

  const auto has = [&](replay::AccessKind kind) {
    return std::ranges::count(shown_.accesses, kind, &replay::Access::kind) > 0;
  };
  std::string doing = has(replay::AccessKind::load) ? "read" : "";
  if (has(replay::AccessKind::store)) doing = doing.empty() ? "written" : "read and written";
  if (has(replay::AccessKind::atomic)) doing = "changed atomically";
  const float width = text_width(doing, font::note) + 16;
  if (doing.empty() || width > room.width) return;
  const Rect tag = room.cut_left(width).inset(0, 3);
  drawing_.add(Box{tag, theme_.current_line, {}, tag.height / 2});
  label(tag, doing, font::note, theme_.text, Align::centre);
}

std::string ArrayCells::name(std::uint64_t slot) const {
  return replay::element_text(array_, static_cast<std::int64_t>(slot / fields_)) +
         array_.element.fields[slot % fields_].path;
}

bool ArrayCells::is_kept(std::uint64_t slot) const {
  if (shown_.id.region >= first_launch_region) return true;
  return contents_before(input_.replay.trace(), shown_.id.region - first_device_region, input_.launch_index())
      .holds(slot / fields_ * array_.element.size, array_.element.size);
}

std::string ArrayCells::tooltip_for(std::uint64_t slot, const replay::Cell& cell) const {
  std::string text = name(slot);
  switch (cell.status) {
    case replay::CellStatus::written:
      text += " = " + value_text(input_.replay.trace(), launch_, {cell.scalar, cell.bits});
      break;
    case replay::CellStatus::unwritten: text += ": nothing has written it"; break;
    case replay::CellStatus::unknown:
      text += is_kept(slot) ? ": not known, since blocks that were not recorded change it"
                            : ": not known, since the trace keeps only the start of this array";
      break;
  }
  if (array_.extents.size() == 1 && shown_.is_table()) {
    const Patch at = shown_.shape().at(slot);
    text += fmt::format("\nrow {}, column {}", at.y, at.x / fields_);
    if (shown_.shape().layers > 1) text += fmt::format(", layer {}", at.z);
  }
  for (const Expectation& expected : input_.replay.trace().expectations) {
    if (first_device_region + expected.array != shown_.id.region) continue;
    if (const std::optional<Bits> right = slot_bits(array_, expected.contents, slot))
      text += "\nexpected in the end: " + format_value(slot_field(array_, slot).scalar, *right);
  }
  if (cell.writer) text += touch_text(input_, "written", *cell.writer);
  const auto& [writes, unexplained, readers] = traffic_at(slot);
  if (readers.size() > 1) {
    const std::string list = replay::number_list({readers.begin(), readers.end()});
    text += fmt::format("\nread by {} of this block in this step",
                        list.empty() ? replay::count_of(readers.size(), "thread") : "threads " + list);
  } else if (cell.reader && cell.reader != cell.writer) {
    text += touch_text(input_, "read", *cell.reader);
  }
  if (writes > 1) text += fmt::format("\nthis block writes it {} times in this step", writes);
  if (unexplained) {
    text += fmt::format("\n{} read {}; the trace does not tell which write left that",
                        thread_text(launch_.config, unexplained->thread),
                        value_text(input_.replay.trace(), launch_, {unexplained->scalar, unexplained->bits}));
  }
  return text;
}

void ArrayCells::add_slot(Rect rect, std::uint64_t slot, bool badged) const {
  replay::Cell cell = input_.replay.memory().cell(input_.step, shown_.id, slot / fields_,
                                                  static_cast<std::uint32_t>(slot % fields_));
  auto [look, thread] = marking_of(cell, input_.step);
  // Where the trace lacks a write or its order, the load knows best.
  const std::optional<replay::Access>& load = traffic_at(slot).unexplained;
  if (load && look != Look::written && size_of(load->scalar) == size_of(cell.scalar))
    cell = {replay::CellStatus::written, cell.scalar, load->bits, std::nullopt, cell.reader};
  // A cell that several threads read is none's, unless one of them is selected.
  const std::set<std::uint32_t>& readers = traffic_at(slot).readers;
  bool crowded = look == Look::read && readers.size() > 1;
  if (crowded) {
    crowded = !readers.contains(input_.selection.thread.value_or(no_index));
    thread = {input_.selection.block, crowded ? *readers.begin() : *input_.selection.thread};
  }
  const Colour colour = crowded ? theme_.text : theme_.thread(thread.thread);
  drawing_.add(box_for(theme_, rect, look, colour, block_dash(thread.block)));
  if (rect.height >= least_value_height && rect.width >= shown_.value_width - 3) {
    Rect inside = rect.inset(std::min(3.0F, (rect.width - shown_.value_width + 6) / 2), 2);
    inside.cut_top(badged && rect.height < 40 ? 4 : 0);
    if (cell.status == replay::CellStatus::written) {
      add_number(drawing_, style_, inside, cell.scalar, cell.bits,
                 look == Look::written ? theme_.ink_on(colour) : theme_.text,
                 std::clamp(rect.height / 2, 13.0F, 28.0F));
    } else {
      label(inside, cell.status == replay::CellStatus::unwritten ? "?" : "n/a", font::label,
            look == Look::read ? theme_.error : theme_.faint, Align::centre);
    }
  } else if (cell.status == replay::CellStatus::unwritten &&
             std::min(rect.width, rect.height) >= least_mark_size) {
    drawing_.add(Text{rect.centre(),
                      "?",
                      {Face::bold, std::floor(std::min(rect.height, 15.0F))},
                      look == Look::read ? theme_.error : theme_.faint,
                      Align::centre});
  }
  Hit hit{.rect = rect, .tooltip = tooltip_for(slot, cell), .cell = slots_ref(array_, shown_.id, slot, slot)};
  if (look != Look::untouched) {
    const bool chosen = input_.selection.block == thread.block && input_.selection.thread == thread.thread;
    if (badged && crowded) {
      add_count_badge(drawing_, style_, rect, readers.size());
    } else if (badged) {
      add_corner_badge(drawing_, style_, rect, thread.thread, look != Look::earlier || chosen);
    }
    hit.block = thread.block;
    hit.thread = thread.thread;
  }
  drawing_.hits.push_back(std::move(hit));
}

Hit ArrayCells::skipped_hit(Rect rect, const SkippedAccess& skipped) const {
  const replay::Access& access = skipped.access;
  return {.rect = rect,
          .tooltip = fmt::format(
              "{} is out of bounds\n{} tried to {} it in step {}; that was skipped",
              replay::element_text(array_, access.element), thread_text(launch_.config, access.thread),
              access.kind == replay::AccessKind::load ? "read" : "write", skipped.step + 1),
          .block = access.thread.block,
          .thread = access.thread.thread,
          .cell = bytes_ref(array_, {access.region, access.thread}, access.offset, size_of(access.scalar))};
}

void ArrayCells::add_skipped(Rect rect, const SkippedAccess& skipped) const {
  const bool now = skipped.step == input_.step;
  drawing_.add(Box{rect, theme_.wash(theme_.error), {theme_.error, now ? 3 : 1.25F}, 6});
  add_cross(drawing_, {rect.centre().x, rect.centre().y + 2}, 6, theme_.error);
  add_corner_badge(drawing_, style_, rect, skipped.access.thread.thread, now);
  drawing_.hits.push_back(skipped_hit(rect, skipped));
}

void ArrayCells::add_skipped_tag(Rect& room, const SkippedAccess& skipped) const {
  const std::string text = fmt::format("[{}]", skipped.access.element);
  const float width = text_width(text, font::index) + 26;
  if (width > room.width) return;
  Rect tag = room.cut_left(width).inset(1, 2);
  room.cut_left(3);
  drawing_.add(
      Box{tag, theme_.wash(theme_.error), {theme_.error, skipped.step == input_.step ? 2 : 1.25F}, 5});
  drawing_.hits.push_back(skipped_hit(tag, skipped));
  add_cross(drawing_, tag.cut_left(19).centre(), 4, theme_.error);
  label(tag, text, font::index, theme_.error);
}

Fold ArrayCells::fold(const Patch& patch) const {
  const replay::CellsSummary summary = shown_.summary->cells(input_.step, shown_.id, patch);
  Colour ground = theme_.border;
  if (summary.touched != replay::Portion::none)
    ground = mix(theme_.panel, theme_.accent, summary.touched == replay::Portion::all ? 0.3F : 0.16F);
  return {ground, static_cast<float>(summary.written) / static_cast<float>(shown_.shape().count(patch)),
          summary.read > 0};
}

Hit ArrayCells::describe(const Patch& patch) const {
  constexpr std::array shares{"none has", "some have", "all have"};
  const IndexSpace& shape = shown_.shape();
  const replay::CellsSummary summary = shown_.summary->cells(input_.step, shown_.id, patch);
  const std::uint64_t first = shape.index(patch);
  std::string text = fmt::format(
      "{} to {}, {} values\n{} written and {} read in this step\n{} been touched in this launch", name(first),
      name(shape.last_index(patch)), with_commas(shape.count(patch)), with_commas(summary.written),
      with_commas(summary.read), shares.at(static_cast<std::size_t>(summary.touched)));
  if (array_.space <= Space::constant && !input_.replay.order(input_.launch_index()).is_whole())
    text += "\nthreads that were not recorded are left out";
  // The bytes of several rows are no one stretch, so a tile of a table gives its first row.
  return {.tooltip = std::move(text),
          .cell = slots_ref(array_, shown_.id, first, first + shape.columns(patch).size() - 1)};
}

void add_memory_legend(Drawing& drawing, const Style& style, Rect room) {
  constexpr std::array<std::pair<Look, const char*>, 4> entries{{{Look::written, "written now"},
                                                                 {Look::read, "read now"},
                                                                 {Look::earlier, "touched earlier"},
                                                                 {Look::untouched, "never written"}}};
  room.cut_left(2);
  for (const auto& [look, words] : entries) {
    const std::optional<Rect> sample = add_legend_entry(drawing, style, room, words, 20);
    if (!sample) return;
    drawing.add(box_for(style.theme, sample->inset(0, 4), look, style.theme.muted, Dash::solid));
    if (look == Look::untouched)
      add_label(drawing, style, *sample, "?", font::note, style.theme.faint, Align::centre);
  }
}

}  // namespace warpwalk::diagrams
