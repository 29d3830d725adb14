#include "visualizer/diagrams/warps_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/lane_marks.hpp"
#include "visualizer/diagrams/view_parts.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float least_lane_pitch = 5.5F;  // Narrower lanes are folded into bars.
constexpr float header_height = 22;

struct Row {
  std::uint32_t step = 0;
  Rect rect;                    // Over the lanes.
  std::vector<WarpStep> warps;  // Those in sight.
  std::size_t shuffles = 0;     // The most of any of them.
};

class WarpsPainter : ViewPainter {
 public:
  WarpsPainter(Drawing& drawing, const ViewInput& input, const WarpIndex& index)
      : ViewPainter(drawing, input),
        index_(index),
        shuffles_(std::ranges::count(input.replay.kernel(launch_).sites, SiteKind::shuffle, &Site::kind) >
                  0) {}

  void paint() {
    Rect room{0, 0, input_.frame.width, input_.frame.height};
    Rect heading = room.cut_top(26);
    room.cut_top(3);
    add_finding_links(drawing_, input_, room);
    const Rect legend = room.cut_bottom(22);
    room.cut_bottom(4);
    ZoomArea area = choose_lanes(room);
    add_warp_buttons(drawing_, input_, room, first_ / warp_size, ((end_ - 1) / warp_size) + 1);
    const Rect header = room.cut_top(header_height);
    area.rect = {left_, room.y, area.rect.width, room.height};
    if (area.total > area.least_count) drawing_.zoom_areas.push_back(area);

    const std::vector<Row> rows = choose_rows(heading, room);
    label(heading,
          fmt::format("Block {}: {} in {}", replay::position_text(config_.grid, input_.selection.block),
                      replay::count_of(threads_, "thread"),
                      replay::count_of(config_.warps_per_block(), "warp")),
          font::heading, theme_.text);
    for (const Row& row : rows) add_row_label(row);
    add_columns(header, rows.back().rect.bottom());
    for (const Row& row : rows) {
      for (std::uint32_t thread = first_; thread < end_; thread += fold_) {
        if (fold_ == 1) {
          add_lane(row, thread);
        } else {
          add_folded(row, thread);
        }
      }
      add_findings(row);
    }
    add_lane_legend(drawing_, style_, legend, used_);
  }

 private:
  // Unless the user has zoomed, whole warps: as many as stay legible, around the thread in focus.
  ZoomArea choose_lanes(Rect room) {
    const float width = std::min(room.width * 0.69F, threads_ * room.width / 15);
    left_ = std::clamp(room.width - width - 2, room.width * 0.3F, room.width * 0.46F);
    const float lanes = std::min(width, room.width - left_ - 2);
    const float warp_width = warp_size * (shuffles_ ? 11 : 8);
    const std::uint32_t count = warp_size * std::max(static_cast<std::uint32_t>(lanes / warp_width), 1U);
    const std::uint32_t first = lane_in_focus(input_) / count * count;
    ZoomArea area{.rect = {.width = lanes},
                  .key = lanes_key,
                  .shown = {static_cast<double>(first), static_cast<double>(count)},
                  .total = static_cast<double>(threads_),
                  .least_count = 8,
                  .focus = lane_in_focus(input_)};
    area.shown = zoomed_extent(input_.selection, area);
    const auto shown = static_cast<std::uint32_t>(std::lround(area.shown.count));
    fold_ = std::min(things_spanning(least_lane_pitch, lanes / shown), warp_size);
    first_ = std::min(static_cast<std::uint32_t>(std::lround(area.shown.first)), threads_ - shown);
    end_ = std::min((first_ + shown + fold_ - 1) / fold_ * fold_, threads_);
    first_ -= first_ % fold_;
    pitch_ = lanes / (end_ - first_);
    return area;
  }

  std::vector<Row> choose_rows(Rect& heading, Rect room) {
    const replay::Replay& replay = input_.replay;
    const std::uint32_t start = replay.start_step(launch_) + 1;
    const std::uint32_t total = replay.end_step(launch_) - start;
    const float plain = std::clamp(room.height / 22, 22.0F, 30.0F);
    const float pitch = shuffles_ ? plain * 1.6F : plain;
    Page page =
        choose_page(input_.selection, fmt::format("warp steps {}", launch_), total,
                    static_cast<std::uint64_t>(room.height / pitch), std::max(input_.step, start) - start);
    std::vector<Row> rows(page.size());
    const auto first = static_cast<std::uint32_t>(start + page.first);
    const auto end = static_cast<std::uint32_t>(start + page.end);
    for (std::uint32_t warp = first_ / warp_size; warp * warp_size < end_; ++warp) {
      std::vector<WarpStep> steps = warp_steps(replay, index_, input_.selection.block, warp, first, end);
      for (std::size_t k = 0; k < rows.size(); ++k) {
        if (fold_ == 1) rows[k].shuffles = std::max(rows[k].shuffles, steps[k].shuffles.size());
        rows[k].warps.push_back(std::move(steps[k]));
      }
    }

    // Arrows get the height that plain rows do not need.
    std::size_t bands = 0;
    for (const Row& row : rows) bands += row.shuffles;
    const float even = room.height / (page.count > 1 ? std::floor(room.height / pitch) : rows.size());
    row_height_ = bands > 0 ? plain : std::min(even, plain * 1.7F);
    const float band =
        std::min((room.height - (row_height_ * rows.size())) / std::max<std::size_t>(bands, 1), plain * 2.6F);
    for (std::uint32_t k = 0; k < rows.size(); ++k) {
      const Rect line = room.cut_top(row_height_ + (band * rows[k].shuffles));
      rows[k].step = first + k;
      rows[k].rect = {left_, line.y, x_of(end_) - left_, line.height};
    }

    // The window counts steps from 1, through all launches.
    page.first = first + 1;
    page.end = end + 1;
    page.total = replay.steps().size();
    add_pager(drawing_, style_, heading, page, "steps");
    return rows;
  }

  [[nodiscard]] float x_of(std::uint32_t thread) const { return left_ + ((thread - first_) * pitch_); }

  [[nodiscard]] const WarpStep& warp_at(const Row& row, std::uint32_t thread) const {
    return row.warps.at((thread / warp_size) - (first_ / warp_size));
  }

  // The place of a thread in a row, with those folded into it; below any arrows.
  [[nodiscard]] Rect slot_of(const Row& row, std::uint32_t thread) const {
    const std::uint32_t first = thread - (thread % fold_);
    return {x_of(first), row.rect.bottom() - row_height_, pitch_ * std::min(fold_, end_ - first),
            row_height_};
  }

  [[nodiscard]] Rect mark_in(Rect slot) const {
    const float height = std::min(std::clamp(slot.width - 2, 12.0F, 26.0F), slot.height - 7);
    const float width = std::min(slot.width - 1.5F, height);
    return {slot.centre().x - (width / 2), slot.centre().y - (height / 2), width, height};
  }

  [[nodiscard]] Colour shade(const Row& row, Colour colour) const {
    return row.step > input_.step ? mix(theme_.panel, colour, 0.4F) : colour;
  }

  void add_mark(const Row& row, Rect rect, LaneMark mark, Colour colour) {
    used_.set(static_cast<std::size_t>(mark));
    add_lane_mark(drawing_, theme_, rect, mark, shade(row, colour));
  }

  void add_row_label(const Row& row) {
    const Place place = input_.replay.steps()[row.step].place;
    std::string_view source = line_of(input_.replay.trace().files.at(place.file), place.line);
    source.remove_prefix(std::min(source.find_first_not_of(" \t"), source.size()));
    const Rect whole{0, row.rect.y, input_.frame.width, row.rect.height};
    const bool current = row.step == input_.step;
    Rect caption{0, row.rect.bottom() - row_height_, left_ - finding_mark_size - 2, row_height_};
    drawing_.hits.push_back(
        {.rect = whole,
         .tooltip = fmt::format("step {}, line {}\n\t{}", row.step + 1, place.line, source),
         .line = place,
         .step = row.step});
    if (current) {
      drawing_.add(Box{whole, theme_.current_line, {}, 5});
      add_arrowhead(drawing_, {0, caption.centre().y}, {11, caption.centre().y}, 9, theme_.text);
    }
    caption.cut_left(12);
    const Font code{Face::mono, left_ >= 300 && row_height_ >= 26 ? 16.0F : 13.0F};
    const std::string number = fmt::format("{:>2}", place.line);
    caption.cut_left(label(caption, number, code, theme_.muted) + 7);
    label(caption, source, code, row.step > input_.step ? theme_.muted : theme_.text);
  }

  void add_columns(Rect header, float bottom) {
    label({12, header.y, 40, header.height}, "line", font::note, theme_.muted);
    const std::optional<std::uint32_t> chosen = input_.selection.thread;
    if (chosen && *chosen >= first_ && *chosen < end_) {
      const Rect slot = slot_of({}, *chosen);  // Only its left and its width are used.
      drawing_.add(
          Box{{slot.x, header.bottom(), slot.width, bottom - header.bottom()}, {}, {theme_.accent, 2}, 3});
    }
    const bool badges = pitch_ >= badge_width(style_, end_ - 1) + 1;
    const float number_width = text_width(fmt::format("t{}", end_ - 1), font::index);
    const std::uint32_t every = things_spanning(number_width + 12, pitch_);
    const Rect kept = badges ? Rect{} : add_chosen_badge(header);
    for (std::uint32_t thread = first_; thread < end_; thread += fold_) {
      const Rect slot{x_of(thread), header.y, pitch_ * std::min(fold_, end_ - thread), header.height};
      if (thread % warp_size == 0 && thread > first_)
        drawing_.add(Line{{slot.x, slot.bottom()}, {slot.x, bottom}, {theme_.faint, 1, Dash::dashed}});
      if (badges) {
        add_badge(drawing_, style_, slot.centre(), thread);
        add_heading_hit(slot, thread);
      } else if (const Rect caption{slot.x, slot.y, number_width, slot.height};
                 thread % every == 0 && caption.right() <= input_.frame.width && !caption.overlaps(kept)) {
        drawing_.add(Text{{slot.x, slot.centre().y}, fmt::format("t{}", thread), font::index, theme_.text});
        add_heading_hit(caption, thread);
      }
    }
  }

  // As wide as the words and not the lane, since a ring is drawn around it.
  void add_heading_hit(Rect rect, std::uint32_t thread) {
    drawing_.hits.push_back(
        {rect, fmt::format("t{}: warp {}, lane {}", thread, thread / warp_size, thread % warp_size),
         input_.selection.block, thread});
  }

  // Returns the room that it needs kept free.
  Rect add_chosen_badge(Rect header) {
    const std::uint32_t thread = input_.selection.thread.value_or(end_);
    if (thread < first_ || thread >= end_) return {};
    const float width = badge_width(style_, thread);
    const Rect rect{std::min(x_of(thread) + ((pitch_ - width) / 2), input_.frame.width - width), header.y,
                    width, header.height};
    add_badge(drawing_, style_, rect.centre(), thread);
    add_heading_hit(rect, thread);
    return rect.inset(-5, 0);
  }

  void add_lane(const Row& row, std::uint32_t thread) {
    const WarpStep& step = warp_at(row, thread);
    const std::uint32_t lane = thread % warp_size;
    const Rect slot = slot_of(row, thread);
    const Rect mark = mark_in(slot);
    const Colour colour = theme_.thread(thread);
    const bool goes_on = has_lane(step.going_on, lane);
    if (goes_on || has_lane(step.running, lane)) {
      const float x = slot.centre().x;
      drawing_.add(Line{
          {x, row.rect.y}, {x, goes_on ? slot.bottom() : slot.centre().y}, {shade(row, theme_.outline)}});
    }
    if (has_lane(step.at_barrier, lane)) add_mark(row, slot, LaneMark::barrier, theme_.text);
    if (has_lane(step.running, lane) && !goes_on && !has_lane(step.cut_short, lane))
      add_mark(row, mark.inset(0, -2.5F), LaneMark::ends, theme_.text);
    add_mark(row, has_lane(step.at_barrier, lane) ? mark.inset(mark.width * 0.15F, 1) : mark,
             mark_of(step, lane), colour);
    if (has_lane(step.cut_short, lane)) add_mark(row, mark, LaneMark::stopped, colour);
    add_arrows(row, thread, mark.y);
    drawing_.hits.push_back(
        {.rect = slot,
         .tooltip = fmt::format("t{} {}", thread, lane_description(step, lane, thread - lane)),
         .block = input_.selection.block,
         .thread = thread,
         .step = row.step});
  }

  // Those that end at `thread`. One from a lane out of sight comes in from that side.
  void add_arrows(const Row& row, std::uint32_t thread, float bottom) {
    const std::vector<Shuffle>& shuffles = warp_at(row, thread).shuffles;
    const std::uint32_t lane = thread % warp_size;
    const float top = row.rect.y - 2;
    for (std::size_t k = 0; k < shuffles.size(); ++k) {
      const std::uint32_t source = thread - lane + shuffles[k].sources.at(lane);
      if (!has_lane(shuffles[k].lanes, lane) || source == thread) continue;
      const float band = (bottom - top) / shuffles.size();
      Point from{source < first_ ? left_ : x_of(end_), top + (band * k)};
      if (source >= first_ && source < end_) from.x = x_of(source) + (pitch_ / 2);
      const Point tip{x_of(thread) + (pitch_ / 2), from.y + band};
      const float head = std::clamp(std::min(pitch_ * 0.55F, band / 3), 3.0F, 9.0F);
      const Point to{tip.x, tip.y - head};
      const bool heavy = row.step == input_.step || input_.selection.thread == thread;
      const float bend = (to.y - from.y) * 0.5F;
      const Curve curve{from,
                        {from.x, from.y + bend},
                        {to.x, to.y - bend},
                        to,
                        {shade(row, theme_.thread(source)), heavy ? 2 : 1.25F}};
      drawing_.add(curve);
      add_arrowhead(drawing_, to, tip, head, curve.stroke.colour);
      used_.set(static_cast<std::size_t>(LaneMark::shuffle));
      if (row.step == input_.step) drawing_.motions.push_back({curve});
    }
  }

  void add_folded(const Row& row, std::uint32_t first) {
    const WarpStep& step = warp_at(row, first);
    const std::uint32_t count = std::min(fold_, end_ - first);
    const auto lanes = static_cast<LaneMask>(((Bits{1} << count) - 1) << (first % warp_size));
    const int running = std::popcount(step.running & lanes);
    const int waiting = std::popcount(step.waiting & lanes);
    const Rect slot = slot_of(row, first);
    Rect bar = slot.inset(std::min(0.5F, slot.width / 4), 3);
    if (waiting > 0 && bar.width > 2) add_mark(row, bar, LaneMark::waits, theme_.muted);
    if (running > 0)
      add_mark(row, bar.cut_bottom(std::max(bar.height * running / count, 2.0F)), LaneMark::some_run,
               theme_.accent);
    if ((step.at_barrier & lanes) != 0) add_mark(row, slot, LaneMark::barrier, theme_.text);
    if ((step.cut_short & lanes) != 0) add_mark(row, slot.inset(0, 5), LaneMark::stopped, theme_.error);
    drawing_.hits.push_back({.rect = slot,
                             .tooltip = fmt::format("t{} to t{}: {} running, {} waiting", first,
                                                    first + count - 1, running, waiting),
                             .step = row.step});
  }

  void add_findings(const Row& row) {
    for (const Finding& finding : input_.findings) {
      if (finding.step != row.step) continue;
      add_finding_mark(drawing_, theme_, {left_ - 7, row.rect.bottom() - (row_height_ / 2)}, finding);
      if (finding.severity() == findings::Severity::note) continue;  // It is about a whole warp.
      for (const auto [block, thread] : finding.threads) {
        if (block != input_.selection.block || thread < first_ || thread >= end_) continue;
        drawing_.add(Box{slot_of(row, thread), {}, {severity_colour(theme_, finding.severity()), 2}, 3});
      }
    }
  }

  const WarpIndex& index_;
  std::uint32_t launch_ = input_.launch_index();
  const LaunchConfig& config_ = input_.replay.launch(launch_).config;
  std::uint32_t threads_ = static_cast<std::uint32_t>(config_.block.count());
  bool shuffles_;

  // Threads [first_, end_) are in sight from `left_` on, `fold_` to a mark.
  std::uint32_t first_ = 0;
  std::uint32_t end_ = 0;
  std::uint32_t fold_ = 1;
  float left_ = 0;
  float pitch_ = 0;
  float row_height_ = 0;  // Without arrows.
  LaneMarks used_;
};

}  // namespace

Drawing draw_warps(const ViewInput& input, const WarpIndex& index) {
  const std::uint32_t launch = input.launch_index();
  std::string reason = unrecorded_text(input);
  if (reason.empty() && input.replay.end_step(launch) == input.replay.start_step(launch) + 1)
    reason = "The threads of this kernel start and end with nothing to do in between.";
  if (!reason.empty()) return draw_message(input.style, input.frame, reason);
  Drawing drawing{input.frame};
  WarpsPainter(drawing, input, index).paint();
  return drawing;
}

}  // namespace warpwalk::diagrams
