#include "visualizer/diagrams/threads_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/zoom.hpp"
#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/memory.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float iterations_heading_height = 28;
constexpr float blocks_height = 22;
constexpr float iterations_badges_height = 24;
constexpr float totals_height = 24;
constexpr float least_row = 28;
constexpr float tightest_row = 22;
constexpr float largest_row = 46;
constexpr float strip_row = 44;
constexpr float arc_height = 26;

// Finding who takes an element means asking every thread, so the array is drawn for small launches only.
constexpr std::uint64_t most_strip_warps = 64;
constexpr std::uint64_t most_strip_iterations = 1 << 14;

bool has_strip(const replay::Replay& replay, const replay::WorkSplit& work) {
  const Launch& launch = replay.launch(work.launch);
  const std::uint64_t blocks = launch.config.grid.count();
  return blocks <= most_strip_warps / launch.config.warps_per_block() && launch.blocks.size() == blocks &&
         blocks * launch.config.block.count() * work.most_iterations <= most_strip_iterations &&
         array_in(replay, work.launch, work.region).length() > 0;
}

// Of the table, less its rows.
float height_around_iterations(const LaunchConfig& config) {
  return iterations_heading_height + (config.grid.count() > 1 ? blocks_height : 0) +
         iterations_badges_height + totals_height;
}

struct Assignment {
  replay::ThreadId thread;
  std::size_t number = 0;  // Of the iteration, from 0.
  replay::Iteration iteration;
};

class IterationsPainter : ViewPainter {
 public:
  IterationsPainter(Drawing& drawing, const ViewInput& input, const replay::WorkSplit& work,
                    const IndexSpace& shape)
      : ViewPainter(drawing, input),
        work_(work),
        focus_{input.selection.block, focus_thread(input)},
        row_length_(shape.is_flat() ? 0 : shape.width / array_.element.fields.size()) {
    for (FindingFlag& flag : flags_) flag.index /= array_.element.fields.size();
  }

  void paint(Rect room) {
    const float fixed = height_around_iterations(config_);
    if (room.height < fixed + least_row) return;
    const auto iterations = static_cast<float>(std::max(work_.most_iterations, 1U));
    // Seeing every iteration at once is worth more than the strip, or than tall rows.
    const bool all_fit = iterations * tightest_row <= room.height - fixed;
    const float spare =
        room.height - fixed -
        std::max(std::min(iterations, 4.0F) * (least_row + 4), all_fit ? iterations * tightest_row : 0);
    const float strip = strip_height(room.width, spare);
    const float row = std::clamp((room.height - fixed - strip) / iterations,
                                 all_fit ? tightest_row : least_row, largest_row);
    const float table =
        fixed + (row * std::min(iterations, std::floor((room.height - fixed - strip + 0.01F) / row)));
    add_table(room.cut_top(table), row);
    if (strip > 0) add_strip(room.cut_top(strip));
  }

 private:
  const std::vector<replay::Iteration>& iterations_of(replay::ThreadId thread) {
    const std::uint32_t warp = thread.thread / warp_size;
    const auto [entry, fresh] = warps_.try_emplace({thread.block, warp});
    if (fresh) entry->second = warp_iterations(input_.replay, work_, thread.block, warp);
    return entry->second.at(thread.thread % warp_size);
  }

  [[nodiscard]] replay::ThreadId thread_at(std::uint64_t global) const {
    return {global / config_.block.count(), static_cast<std::uint32_t>(global % config_.block.count())};
  }

  // How many of its iterations a thread has begun.
  std::size_t begun(replay::ThreadId thread) {
    const std::vector<replay::Iteration>& iterations = iterations_of(thread);
    return static_cast<std::size_t>(
        std::ranges::upper_bound(iterations, input_.step, {}, &replay::Iteration::step) - iterations.begin());
  }

  // Whether the step makes the access, or is in the loop around it.
  [[nodiscard]] bool in_an_iteration() const {
    const replay::Step& step = input_.replay.steps().at(input_.step);
    const replay::ExecutionOrder& order = input_.replay.order(work_.launch);
    const replay::Loop* loop = order.paths().outermost_loop(work_.site);
    for (std::uint32_t tick = step.first_tick; tick < step.end_tick; ++tick) {
      const std::uint32_t site = order.site_index(tick);
      if (site == work_.site || (loop != nullptr && loop->holds(site))) return true;
    }
    return false;
  }

  void add_element(Rect rect, const Assignment& assignment, std::string_view text, bool badge) {
    const replay::Iteration& iteration = assignment.iteration;
    ValueCell cell{
        .rect = rect, .thread = assignment.thread.thread, .block = assignment.thread.block, .badge = badge};
    if (iteration.step == input_.step) cell.emphasis = Emphasis::strong;
    if (iteration.step > input_.step) cell.emphasis = Emphasis::faded;
    cell.tooltip =
        fmt::format("{}\n{}, iteration {}, step {}{}", replay::element_text(array_, iteration.element),
                    thread_text(config_, assignment.thread), assignment.number + 1, iteration.step + 1,
                    iteration.skipped ? "\nout of bounds, so it is skipped" : "");
    add_cell(drawing_, style_, cell);
    drawing_.hits.back().cell = elements_ref(array_, {work_.region}, iteration.element);
    Colour ink = iteration.step > input_.step ? theme_.muted : theme_.text;
    if (iteration.skipped) ink = theme_.error;
    if (badge) rect.cut_top(5);
    Font font{Face::mono, rect.height > 34 ? 18.0F : 15.0F};
    while (font.size > 12 && text_width(text, font) > rect.width - 6) font.size -= 1;
    const float width = label(rect.inset(1, 0), text, font, ink, Align::centre);
    if (iteration.skipped) {
      const Point middle = rect.centre();
      drawing_.add(Line{{middle.x - (width / 2), middle.y}, {middle.x + (width / 2), middle.y}, {ink}});
    }
  }

  void add_table(Rect room, float row_height) {
    const std::uint64_t threads = config_.grid.count() * config_.block.count();
    const float labels = text_width(fmt::format("iteration {}", work_.most_iterations), font::heading) + 20;
    const float least = std::max({text_width(std::to_string(array_.length()), font::index) + 16, 38.0F,
                                  badge_width(style_, thread_at(threads - 1).thread) + 6});
    const Page columns = choose_page(input_.selection, "takers", threads,
                                     static_cast<std::uint64_t>((room.width - labels) / least),
                                     (focus_.block * config_.block.count()) + focus_.thread);
    const float pitch =
        columns.count > 1 ? least : std::min((room.width - labels) / static_cast<float>(threads), 96.0F);

    Rect heading = room.cut_top(iterations_heading_height);
    add_pager(drawing_, style_, heading, columns, "threads");
    if (work_.stride && work_.most_iterations > 1) {
      heading.cut_right(label(heading, fmt::format("stride {}", *work_.stride), font::heading, theme_.accent,
                              Align::right) +
                        12);
    }
    label(heading, fmt::format("Which thread takes which element of `{}`", array_.name), font::heading,
          theme_.text);

    const auto slot = [&](Rect row, std::uint64_t global) {
      return Rect{row.x + labels + (static_cast<float>(global - columns.first) * pitch), row.y, pitch,
                  row.height};
    };
    if (config_.grid.count() > 1) add_block_spans(slot(room.cut_top(blocks_height), columns.first), columns);
    const Rect badges = room.cut_top(iterations_badges_height);
    const Rect totals = room.cut_bottom(totals_height);
    label(totals.inset(6, 0), "iterations", font::label, theme_.muted);
    std::size_t reached = 0;
    for (std::uint64_t global = columns.first; global < columns.end; ++global) {
      add_column_ends(slot(badges, global), slot(totals, global), thread_at(global));
      reached = std::max(reached, begun(thread_at(global)));
    }

    // The rows follow the step instead of paging: the scrubber reaches any iteration.
    const auto shown = static_cast<std::size_t>(std::lround(room.height / row_height));
    const std::size_t all = std::max<std::size_t>(work_.most_iterations, shown);
    const std::size_t first = std::min(reached - std::min(reached, (shown + 1) / 2), all - shown);
    const bool named = text_width(replay::element_text(array_, static_cast<std::int64_t>(array_.length())),
                                  font::index) <= pitch - 12;
    const bool running = in_an_iteration();
    for (std::size_t number = first; number < first + shown; ++number) {
      const Rect row = room.cut_top(row_height);
      add_row_label(row, number, running && number + 1 == reached);
      if (number == first && first > 0)
        label({row.x + 6, badges.y, labels - 8, badges.height}, fmt::format("{} above", first), font::note,
              theme_.accent);
      for (std::uint64_t global = columns.first; global < columns.end; ++global) {
        const std::vector<replay::Iteration>& iterations = iterations_of(thread_at(global));
        const Rect rect = slot(row, global).inset(3, row_height > 34 ? 4 : 2);
        if (number >= iterations.size()) {
          label(rect, "–", font::label, theme_.faint, Align::centre);
          continue;
        }
        const std::int64_t element = iterations[number].element;
        add_element(rect, {thread_at(global), number, iterations[number]},
                    named ? replay::element_text(array_, element) : std::to_string(element), false);
        const auto index = static_cast<std::uint64_t>(element);
        flag_hit(drawing_, theme_, drawing_.hits.size() - 1, flag_within(flags_, index, index + 1));
      }
    }
  }

  void add_row_label(Rect row, std::size_t number, bool current) {
    if (current) drawing_.add(Box{row, theme_.current_row, {}, 6});
    label(row.inset(6, 0), fmt::format("iteration {}", number + 1), current ? font::heading : font::body,
          theme_.text);
  }

  void add_column_ends(Rect head, Rect foot, replay::ThreadId thread) {
    if (input_.selection.block == thread.block && input_.selection.thread == thread.thread) {
      drawing_.add(Box{head.inset(1, 1), theme_.tint(theme_.accent), {theme_.accent, 1.5F}, 6});
    }
    add_badge(drawing_, style_, head.centre(), thread.thread);
    drawing_.hits.push_back({head, thread_text(config_, thread), thread.block, thread.thread});
    const bool recorded = input_.replay.is_recorded(work_.launch, thread.block);
    const std::size_t count = iterations_of(thread).size();
    label(foot, recorded ? std::to_string(count) : "?", count > 999 ? font::badge : font::heading,
          theme_.text, Align::centre);
    drawing_.hits.push_back(
        {foot, fmt::format("{}: {}", thread_text(config_, thread),
                           recorded ? replay::count_of(count, "iteration") : "not recorded")});
  }

  // `slot` is that of the first column.
  void add_block_spans(Rect slot, const Page& columns) {
    for (std::uint64_t global = columns.first; global < columns.end;) {
      const std::uint64_t block = thread_at(global).block;
      const std::uint64_t end = std::min((block + 1) * config_.block.count(), columns.end);
      const Rect span = Rect{slot.x + (static_cast<float>(global - columns.first) * slot.width), slot.y,
                             static_cast<float>(end - global) * slot.width, slot.height}
                            .inset(3, 0);
      const std::string name = "block " + replay::position_text(config_.grid, block);
      label({span.x, span.y, span.width, span.height - 4},
            text_width(name, font::note) <= span.width ? name : fmt::format("b{}", block), font::note,
            theme_.muted, Align::centre);
      const float y = span.bottom() - 2;
      drawing_.add(Line{{span.x, y}, {span.right(), y}, {theme_.muted, 1.5F, block_dash(block)}});
      drawing_.hits.push_back({span, name, block});
      global = end;
    }
  }

  [[nodiscard]] std::uint64_t strip_columns(float width) const {
    const auto last = static_cast<std::uint32_t>(config_.block.count() - 1);
    const float least = std::max({text_width(std::to_string(array_.length()), font::index) + 14, 36.0F,
                                  badge_width(style_, last) + 6});
    const auto fitting = static_cast<std::uint64_t>((width - badge_overhang) / least);
    if (row_length_ > 0 && row_length_ <= fitting) return row_length_;
    if (array_.length() <= fitting) return std::max<std::uint64_t>(array_.length(), 1);
    // Whole strides in a row put each thread's elements under one another.
    const auto stride = static_cast<std::uint64_t>(std::max<std::int64_t>(work_.stride.value_or(8), 1));
    return stride <= fitting ? fitting / stride * stride : fitting;
  }

  // 0 if the array is not to be drawn.
  [[nodiscard]] float strip_height(float width, float spare) const {
    if (!has_strip(input_.replay, work_)) return 0;
    const std::uint64_t columns = strip_columns(width);
    const std::uint64_t wanted = divide_up(array_.length(), columns);
    const float rows =
        std::min(static_cast<float>(wanted), std::floor((spare - iterations_heading_height - 4) / strip_row));
    if (rows < 1) return 0;
    const float height = iterations_heading_height + 4 + (rows * strip_row);
    return wanted == 1 && height + arc_height <= spare ? height + arc_height : height;
  }

  void add_strip(Rect room) {
    std::map<std::int64_t, Assignment> assignments;
    for (std::uint64_t global = 0; global < config_.grid.count() * config_.block.count(); ++global) {
      const std::vector<replay::Iteration>& iterations = iterations_of(thread_at(global));
      for (std::size_t k = 0; k < iterations.size(); ++k) {
        if (!iterations[k].skipped)
          assignments.try_emplace(iterations[k].element, Assignment{thread_at(global), k, iterations[k]});
      }
    }
    const std::vector<replay::Iteration>& followed = iterations_of(focus_);
    const std::size_t latest = std::max<std::size_t>(begun(focus_), 1) - 1;
    std::int64_t focus = followed.empty() ? 0 : followed[latest].element;
    if (const std::optional<CellRef> cell = selected_cell_in(input_.selection, work_.region))
      focus = element_of(array_, *cell);

    room.cut_top(4);
    Rect heading = room.cut_top(iterations_heading_height);
    const std::uint64_t columns = strip_columns(room.width);
    const auto rows = static_cast<std::uint64_t>((room.height + 0.01F) / strip_row);
    const Page page = choose_page(input_.selection, "elements", array_.length(), rows * columns,
                                  static_cast<std::uint64_t>(std::max<std::int64_t>(focus, 0)));
    add_pager(drawing_, style_, heading, page, "elements");
    add_hidden_flags(drawing_, style_, heading,
                     tile_flags(flags_, {array_.length()}, 1, {page.first, page.end}, {0, 1}, {0, 1}).hidden,
                     [&](std::uint64_t element) { return PageTurn{page.key, element / (rows * columns)}; });
    label(heading, fmt::format("The same, along `{}`", array_.name), font::heading, theme_.text);

    room.cut_left(badge_overhang);
    const float pitch = std::min(room.width / static_cast<float>(columns), 64.0F);
    const auto rect_of = [&](std::uint64_t element) {
      const std::uint64_t row = (element - page.first) / columns;
      return Rect{room.x + (static_cast<float>((element - page.first) % columns) * pitch),
                  room.y + (static_cast<float>(row) * strip_row) + 10, pitch - 6, strip_row - 12};
    };
    for (std::uint64_t element = page.first; element < page.end; ++element) {
      const auto assigned = assignments.find(static_cast<std::int64_t>(element));
      if (assigned != assignments.end()) {
        add_element(rect_of(element), assigned->second, std::to_string(element), true);
      } else {
        add_cell(drawing_, style_,
                 {.rect = rect_of(element),
                  .placeholder = std::to_string(element),
                  .tooltip = replay::element_text(array_, static_cast<std::int64_t>(element)) +
                             "\nno thread takes it"});
        drawing_.hits.back().cell = elements_ref(array_, {work_.region}, static_cast<std::int64_t>(element));
      }
      flag_hit(drawing_, theme_, drawing_.hits.size() - 1, flag_within(flags_, element, element + 1));
    }
    if (array_.length() > columns || room.height < strip_row + arc_height - 0.5F) return;
    for (std::size_t k = 1; k < followed.size() && k < columns; ++k) {
      const auto from = static_cast<std::uint64_t>(followed[k - 1].element);
      const auto to = static_cast<std::uint64_t>(followed[k].element);
      if (from >= to || to >= array_.length()) break;
      add_hop(rect_of(from).bottom_centre(), rect_of(to).bottom_centre(), to - from);
    }
  }

  // The focused thread's jump from one iteration to the next.
  void add_hop(Point from, Point to, std::uint64_t distance) {
    const Colour colour = theme_.thread(focus_.thread);
    from.x += 4;
    to.x -= 4;
    drawing_.add(Curve{from, {from.x, from.y + 14}, {to.x, to.y + 15}, {to.x, to.y + 4}, {colour, 1.5F}});
    drawing_.add(Triangle{{to.x, to.y + 1}, {to.x + 4, to.y + 8}, {to.x - 4, to.y + 8}, colour});
    label({from.x, from.y + 13, to.x - from.x, 14}, fmt::format("+{}", distance), font::note, theme_.text,
          Align::centre);
  }

  const replay::WorkSplit& work_;
  const LaunchConfig& config_ = input_.replay.launch(work_.launch).config;
  const Array& array_ = array_in(input_.replay, work_.launch, work_.region);
  replay::ThreadId focus_;
  std::uint64_t row_length_;                                         // 0 for a flat array.
  FindingFlags flags_ = slot_flags(input_, array_, {work_.region});  // By element.
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::vector<std::vector<replay::Iteration>>> warps_;
};

}  // namespace

float iterations_height(const ViewInput& input, const replay::WorkSplit& work) {
  const LaunchConfig& config = input.replay.launch(work.launch).config;
  const float table = height_around_iterations(config) + 8 +
                      (static_cast<float>(std::clamp(work.most_iterations, 1U, 4U)) * (least_row + 4));
  // Blocks of several warps need the room more than the array does.
  return table + (has_strip(input.replay, work) && config.warps_per_block() == 1
                      ? iterations_heading_height + strip_row + 4
                      : 0);
}

void add_iterations(Drawing& drawing, const ViewInput& input, const replay::WorkSplit& work,
                    const IndexSpace& shape, Rect room) {
  IterationsPainter(drawing, input, work, shape).paint(room);
}

}  // namespace warpwalk::diagrams
