#include "visualizer/diagrams/banks_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/lane_marks.hpp"
#include "visualizer/diagrams/view_parts.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/record_index.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float number_row = 18;
constexpr float staggered_row = 23;
constexpr float least_pitch_in_one_row = 24;
constexpr float least_staggered_height = 190;
constexpr float least_request_type = 11;

class RequestPainter : ViewPainter {
 public:
  RequestPainter(Drawing& drawing, const ViewInput& input, std::uint32_t warp, const WarpRequest& request,
                 const RequestTable& table)
      : ViewPainter(drawing, input),
        request_(request),
        table_(table),
        first_thread_(warp * warp_size),
        lane_count_(std::popcount(lanes_of_warp(input.replay.launch(launch_).config, warp))) {}

  float paint(Rect room, bool is_current) {
    const float top = room.y;
    const float widest = std::max(room.width / 16, 40.0F);
    margin_ = room.cut_left(table_.groups.size() > 1 ? 84 : 52);
    room.cut_right(8);
    lane_pitch_ = std::min(room.width / lane_count_, widest);
    // Where 32 numbers in a row would be small, odd ones stand in a second row, and each takes two places.
    const bool has_room = room.height >= least_staggered_height;
    staggered_ = has_room && lane_pitch_ < least_pitch_in_one_row;
    lanes_ = room.cut_top(staggered_ ? 2 * staggered_row
                                     : std::clamp(std::min(lane_pitch_, room.height / 6), 18.0F, 44.0F));
    const float numbers_height = staggered_ && request_.is_shared() ? 2 * number_row : number_row;
    const float rows = std::max(table_.rows, 1U);
    const float least_edges = std::clamp(room.height * 0.2F, 18.0F, 110.0F);
    cell_ = {std::min(room.width / std::max(table_.columns, 1U), widest * 2.5F),
             std::min((room.height - least_edges - numbers_height) / rows, widest)};
    room.cut_top(std::min(room.height - numbers_height - (rows * cell_.height), least_edges * 2.8F));
    numbers_ = room.cut_top(numbers_height);
    if (!request_.is_shared()) {
      lanes_.cut_left((room.width - (lane_pitch_ * lane_count_)) / 2);
      room.cut_left((room.width - (cell_.width * table_.columns)) / 2);
    }
    corner_ = {room.x, room.y};

    add_table();
    for (const RequestedWord& wanted : table_.wanted) add_word(wanted, is_current);
    add_lanes();
    add_column_numbers();
    return corner_.y + (rows * cell_.height) - top;
  }

 private:
  [[nodiscard]] Rect cell_at(std::uint32_t column_number, std::uint32_t row) const {
    return {corner_.x + (column_number * cell_.width), corner_.y + (row * cell_.height), cell_.width,
            cell_.height};
  }

  [[nodiscard]] Rect slot_of(std::uint32_t lane) const {
    const Rect slot{lanes_.x + (lane * lane_pitch_), lanes_.y, lane_pitch_, lanes_.height};
    if (!staggered_) return slot;
    return Rect{slot.x, slot.y + (lane % 2 * staggered_row), slot.width, staggered_row - 1}.inset(
        -std::min(lane_pitch_ * 0.35F, 7.0F), 0);
  }

  // "tile[1][2]": the element in which `address` lies.
  [[nodiscard]] std::string element_at(Address address) const {
    const Array* array = find_array(input_.replay.trace(), input_.replay.launch(launch_), address);
    return replay::element_text(*array, position_in(*array, offset_of(address), 0).element);
  }

  void add_side_label(float y, float height, std::string_view text, Colour colour) {
    label({margin_.x, y, margin_.width - 3, height}, text, font::note, colour);
  }

  // In the largest type that fits. False if none does.
  bool add_fitted(Rect room, const std::string& text, Face face, Colour colour) {
    for (Font type{face, std::min(std::floor(room.height * 0.85F), 18.0F)}; type.size >= least_request_type;
         --type.size) {
      // One digit gets the type of two, so that a row of numbers is even.
      if (text_width(text.size() == 1 ? "00" : text, type) > room.width) continue;
      drawing_.add(Text{room.centre(), text, type, colour, Align::centre});
      return true;
    }
    return false;
  }

  void add_table() {
    const float width = cell_.width * table_.columns;
    for (std::uint32_t k = 0; k < table_.columns; ++k) {
      Rect strip = cell_at(k, 0).inset(request_.is_shared() ? 0.5F : std::min(cell_.width / 12, 4.0F), 0);
      strip.height *= table_.rows;
      drawing_.add(Box{strip, theme_.inset, {theme_.outline}, 3});
    }
    const std::uint32_t every = things_spanning(15, cell_.height);
    if (!request_.is_shared()) {
      for (std::uint32_t row = 0; row < table_.rows; row += every) {
        add_side_label(cell_at(0, row).y, std::max(cell_.height, 14.0F),
                       fmt::format("byte {}", row * screening::bank_width), theme_.muted);
      }
      return;
    }
    const bool grouped = table_.groups.size() > 1;
    for (std::uint32_t row = every - 1; row < table_.rows && !grouped; row += every) {
      const float height = std::max(cell_.height, 14.0F);
      add_side_label(cell_at(0, row).bottom() - height, height, fmt::format("pass {}", row + 1),
                     row == 0 ? theme_.muted : theme_.warning);
    }
    float free_from = corner_.y;
    for (const LaneGroup& group : table_.groups) {
      if (!grouped) break;
      const float y = cell_at(0, group.first_pass).y;
      const float height = std::max(cell_.height, 14.0F);
      drawing_.add(Line{{margin_.x, y}, {corner_.x + width, y}, {theme_.faint}});
      if (y + 0.01F < free_from) continue;
      const std::uint32_t end =
          std::min(group.first_lane + lanes_served_together(request_.access()), lane_count_);
      add_side_label(y, height, fmt::format("lanes {}–{}", group.first_lane, end - 1),
                     group.passes == 1 ? theme_.muted : theme_.warning);
      free_from = y + height;
    }
  }

  void add_column_numbers() {
    add_side_label(numbers_.y, numbers_.height, request_.is_shared() ? "bank" : "sector", theme_.text);
    const auto number = [&](std::uint32_t k) {
      return std::to_string(request_.is_shared() ? k : offset_of(table_.sectors[k]) / screening::sector_size);
    };
    const bool two_rows = numbers_.height > number_row;
    const Font type{Face::regular, 16};
    float widest = 0;
    for (std::uint32_t k = 0; k < table_.columns; ++k) widest = std::max(widest, text_width(number(k), type));
    const std::uint32_t every = things_spanning(widest + 3, cell_.width * (two_rows ? 2 : 1));
    for (std::uint32_t k = 0; k < table_.columns; k += every) {
      const bool lower = two_rows && k / every % 2 == 1;
      const Rect place{cell_at(k, 0).centre().x - (widest / 2), numbers_.y + (lower ? number_row : 0),
                       widest + 0.1F, number_row};
      if (place.right() <= input_.frame.width) label(place, number(k), type, theme_.text, Align::centre);
    }
  }

  [[nodiscard]] const Finding* finding_at(const CellRef& cell) const {
    for (const Finding& finding : input_.findings) {
      // A note on cost is what the whole picture shows.
      if (finding.launch != launch_ || finding.severity() == findings::Severity::note) continue;
      const bool marks = std::ranges::any_of(finding.cells, [&](const CellRef& other) {
        return other.address < cell.address + cell.size && cell.address < other.address + other.size &&
               (!request_.is_shared() || other.owner.block == cell.owner.block);
      });
      if (marks) return &finding;
    }
    return nullptr;
  }

  void add_edges(const RequestedWord& wanted, float x, bool is_current) {
    const bool loads = request_.site->kind == SiteKind::load;
    for_each_lane(wanted.lanes, [&](std::uint32_t lane) {
      const std::uint32_t thread = first_thread_ + lane;
      const Point above{slot_of(lane).centre().x, lanes_.bottom()};
      const Point below{x, numbers_.y};
      const float y = (above.y + below.y) / 2;
      const Stroke stroke{theme_.thread(thread), input_.selection.thread == thread ? 3.5F : 1.5F};
      const Point from = loads ? below : above;
      const Point to = loads ? above : below;
      const Curve curve{from, {from.x, y}, {to.x, y}, to, stroke};
      drawing_.add(curve);
      if (staggered_) drawing_.add(Line{slot_of(lane).bottom_centre(), above, stroke});
      if (is_current) drawing_.motions.push_back({curve});
    });
  }

  void add_word(const RequestedWord& wanted, bool is_current) {
    Rect rect = cell_at(wanted.column, wanted.row);
    (request_.is_shared() ? rect.width : rect.height) *= table_.words;
    add_edges(wanted, rect.centre().x, is_current);

    const auto lane = static_cast<std::uint32_t>(std::countr_zero(wanted.lanes));
    const replay::ThreadId thread{input_.selection.block, first_thread_ + lane};
    const bool alone = std::has_single_bit(wanted.lanes);
    const Colour colour = alone ? theme_.thread(thread.thread) : theme_.text;
    const Colour ink = alone ? theme_.ink_on(colour) : theme_.panel;
    const Rect box = rect.inset(request_.is_shared() ? 0.5F : std::min(cell_.width / 12, 4.0F),
                                rect.height > 8 ? 0.5F : 0.25F);
    drawing_.add(Box{box, colour, {}, std::min(box.width, box.height) / (alone ? 8 : 2)});
    const std::string element = element_at(request_.addresses[lane]);
    const std::string brief = alone ? std::to_string(lane) : fmt::format("×{}", std::popcount(wanted.lanes));
    const bool named = box.width >= 60 &&
                       add_fitted(box.inset(4, 0), alone ? element : element + " " + brief, Face::mono, ink);
    if (!named && !add_fitted(box, brief, Face::bold, ink) && !alone && box.height >= 30) {
      Rect lines = box.inset(0, (box.height - 28) / 2);
      add_fitted(lines.cut_top(14), "×", Face::bold, ink);
      add_fitted(lines, std::to_string(std::popcount(wanted.lanes)), Face::bold, ink);
    }

    const CellRef cell{wanted.address, table_.words * screening::bank_width, thread};
    const std::int64_t offset = offset_of(wanted.address);
    Hit hit{.rect = rect, .cell = cell};
    hit.tooltip =
        fmt::format("{}, requested by {}\n{}", element, lanes_text(wanted.lanes),
                    request_.is_shared()
                        ? fmt::format("word {} mod 32 = bank {}, in pass {}", offset / screening::bank_width,
                                      wanted.column, wanted.row + 1)
                        : fmt::format("byte {} / 32 = sector {}", offset, offset / screening::sector_size));
    if (alone) {
      hit.block = thread.block;
      hit.thread = thread.thread;
    }
    if (const Finding* finding = finding_at(cell)) {
      drawing_.add(Box{rect, {}, {severity_colour(theme_, finding->severity()), 2.5F}, 2});
      add_finding_mark(drawing_, theme_, {rect.centre().x, numbers_.y - finding_mark_size / 2}, *finding);
      hit.tooltip += fmt::format("\nmarked by a finding: {}", to_string(finding->kind));
    }
    drawing_.hits.push_back(std::move(hit));
  }

  void add_lanes() {
    add_side_label(lanes_.y, lanes_.height, "lane", theme_.text);
    for (std::uint32_t lane = 0; lane < lane_count_; ++lane) {
      const std::uint32_t thread = first_thread_ + lane;
      const Rect slot = slot_of(lane);
      const Rect mark =
          staggered_ ? slot
                     : slot.inset(std::max((slot.width - slot.height) / 2, slot.width > 24 ? 1.5F : 0.5F), 0);
      const bool round = !staggered_ && mark.width >= 20;
      std::string description = "takes no part";
      if (has_lane(request_.lanes, lane)) {
        const Colour colour = theme_.thread(thread);
        drawing_.add(Box{mark, colour, {}, round ? mark.width / 2 : 4});
        add_fitted(mark.inset(round ? 4 : 0, 2), std::to_string(lane), Face::bold, theme_.ink_on(colour));
        description = element_at(request_.addresses[lane]);
      } else if (has_lane(request_.skipped, lane)) {
        add_lane_mark(drawing_, theme_, mark.inset(1, 2), LaneMark::stopped, theme_.error);
        description = element_at(request_.addresses[lane]) + ", which was skipped";
      } else {
        add_lane_mark(drawing_, theme_, mark, LaneMark::masked, theme_.faint);
      }
      if (input_.selection.thread == thread) drawing_.add(Box{slot.inset(0, -1), {}, {theme_.accent, 2}, 4});
      drawing_.hits.push_back({slot, fmt::format("lane {} (t{}): {}", lane, thread, description),
                               input_.selection.block, thread});
    }
  }

  const WarpRequest& request_;
  const RequestTable& table_;
  std::uint32_t launch_ = input_.launch_index();
  std::uint32_t first_thread_;
  std::uint32_t lane_count_;

  Rect margin_;  // On the left, for labels.
  Rect lanes_;
  float lane_pitch_ = 0;
  bool staggered_ = false;
  Rect numbers_;  // Of the columns.
  Point corner_;  // Of the table.
  Size cell_;
};

}  // namespace

float add_request_picture(Drawing& drawing, const ViewInput& input, Rect room, std::uint32_t warp,
                          const WarpRequest& request, const RequestTable& table, bool is_current) {
  return RequestPainter(drawing, input, warp, request, table).paint(room, is_current);
}

}  // namespace warpwalk::diagrams
