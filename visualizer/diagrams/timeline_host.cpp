#include "visualizer/diagrams/timeline_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/view_parts.hpp"
#include "visualizer/replay/host_calls.hpp"
#include "visualizer/replay/host_names.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

using Kind = HostCallKind;

constexpr float host_heading_height = 26;
constexpr float footer_height = 24;
constexpr float least_call_pitch = 22;
constexpr float usual_pitch = 26;
constexpr float most_call_pitch = 38;
constexpr float mark_reach = 6;  // Half the side of what stands on a stream's line.

bool is_wait(Kind kind) {
  return (kind >= Kind::wait_for_event && kind <= Kind::wait_for_device) || kind == Kind::reset;
}

bool holds_up_host(const HostCall& call) {
  if (call.kind != Kind::copy) return is_wait(call.kind);
  // Pageable memory makes even an asynchronous copy wait.
  const bool is_pageable =
      call.source.kind == MemoryKind::pageable || call.target.kind == MemoryKind::pageable;
  return is_pageable ||
         (!call.is_async && (replay::is_on_host(call.source) || replay::is_on_host(call.target)));
}

class HostPainter : ViewPainter {
 public:
  HostPainter(Drawing& drawing, const ViewInput& input, const HostRows& host)
      : ViewPainter(drawing, input), host_(host) {
    // The gravest come first.
    for (const Finding& finding : input.findings) {
      for (const std::uint32_t call : finding.calls) findings_.try_emplace(host.row_of.at(call), &finding);
      if (!finding.calls.empty()) continue;
      findings_.try_emplace(
          finding.has_step() ? host.row_of[host.launch_calls.at(finding.launch)] : host.row_of.back(),
          &finding);
    }
  }

  void paint(Rect& room) {
    const Rect heading = room.cut_top(host_heading_height);
    const float height = room.height - footer_height;
    const float pitch = std::clamp(height / host_.rows.size(), least_call_pitch, most_call_pitch);
    const std::uint32_t current_row = host_.row_of.at(current_);
    const Page page = choose_page(input_.selection, "calls", host_.rows.size(),
                                  static_cast<std::uint64_t>((height + 0.01F) / pitch),
                                  current_row == no_index ? 0 : current_row);
    const Rect rows = room.cut_top(pitch * page.size());
    if (page.count > 1) room.cut_top(height - rows.height);
    choose_columns(rows, pitch);
    add_heading(heading);

    const auto rect_of = [&](std::uint64_t row) {
      return Rect{rows.x, rows.y + (pitch * (row - page.first)), rows.width, pitch};
    };
    for (std::uint64_t first = page.first, end = first; first < page.end; first = end) {
      while (end < page.end && host_.rows[end].loop == host_.rows[first].loop) ++end;
      if (host_.rows[first].loop == no_index) continue;
      drawing_.add(Box{Rect{rows.x, rect_of(first).y, rows.width, pitch * (end - first)}.inset(0, 1.5F),
                       theme_.wash(theme_.accent),
                       {theme_.tint(theme_.accent)},
                       6});
      looped_ = true;
    }
    if (current_row >= page.first && current_row < page.end)
      drawing_.add(Box{rect_of(current_row), theme_.current_line, {}, 5});
    drawing_.add(Line{{host_x_, rows.y}, {host_x_, rows.bottom()}, {theme_.faint, 2}});
    for (std::uint32_t lane = 0; lane < lanes_; ++lane)
      drawing_.add(Line{{lane_x(lane), rows.y}, {lane_x(lane), rows.bottom()}, {theme_.faint, 2}});
    for (std::uint64_t row = page.first; row < page.end; ++row) add_row(rect_of(row), row);

    Rect footer = room.cut_top(footer_height);
    add_pager(drawing_, style_, footer, page.counted_from_one(), "rows");
    add_legend(footer);
  }

 private:
  [[nodiscard]] std::uint32_t current_call() const {
    if (input_.selection.call) return *input_.selection.call;
    if (input_.replay.steps().empty()) return host_.first_trouble;
    return host_.launch_calls.at(input_.launch_index());
  }

  void choose_columns(Rect rows, float pitch) {
    const bool large = pitch >= 30 && rows.width >= 700;
    verb_font_ = {Face::bold, large ? 18.0F : 15.0F};
    object_font_ = {Face::mono, large ? 17.0F : 14.0F};
    host_x_ = rows.x + 62;
    lane_pitch_ = std::clamp(rows.width * 0.24F / lanes_, 22.0F, 64.0F);
    lanes_left_ = rows.right() - (lane_pitch_ * lanes_);
  }

  [[nodiscard]] float lane_x(std::uint32_t lane) const { return lanes_left_ + ((lane + 0.5F) * lane_pitch_); }

  void add_heading(Rect room) {
    label({room.x, room.y, 38, room.height}, "line", font::note, theme_.muted, Align::right);
    room.cut_left(host_x_ - room.x - 18);
    room.cut_left(label(room, "Host", font::heading, theme_.text) + 12);
    const bool only_default = host_.streams == std::vector{default_stream};
    for (std::uint32_t lane = lanes_; lane-- > 0;) {
      const Rect place = room.cut_right(lane_pitch_);
      const std::uint32_t stream = host_.streams[lane];
      const bool takes_rest = lane + 1 == lanes_ && host_.streams.size() > lanes_;
      const std::string name = only_default ? "Device" : fmt::format("{}{}", stream, takes_rest ? "+" : "");
      label(place, name, name.size() > 1 && !only_default ? font::badge : font::heading, theme_.text,
            Align::centre);
      drawing_.hits.push_back(
          {place, replay::capitalised(replay::stream_text(stream)) +
                      (takes_rest ? fmt::format(" and {} more", host_.streams.size() - lanes_) : "")});
    }
    if (!only_default) room.cut_right(label(room, "Stream", font::heading, theme_.text, Align::right) + 8);
    label(room, "in call order, not timed", font::note, theme_.muted, Align::centre);
  }

  void add_legend(Rect room) {
    const auto add = [&](std::string_view words, Colour fill, Stroke outline, float width) {
      if (const std::optional<Rect> sample = add_legend_entry(drawing_, style_, room, words, width))
        drawing_.add(Box{sample->inset(0, 5), fill, outline, 2});
    };
    if (waited_) add("the host waits", theme_.warning, {}, 8);
    if (has_host_code_) add("the host's own code", theme_.panel, {theme_.text, 2}, 12);
    if (looped_) add("a loop", theme_.wash(theme_.accent), {theme_.tint(theme_.accent)}, 22);
  }

  // The one that is current, if the row has it. Else one that can be stepped through, or the first.
  [[nodiscard]] std::uint32_t call_shown(std::size_t number) const {
    const HostRow& row = host_.rows[number];
    if (host_.row_of[current_] == number) return current_;
    return row.launches.empty() ? row.calls.front() : host_.launch_calls[row.launches.front()];
  }

  void add_row(Rect rect, std::size_t number) {
    const HostRow& row = host_.rows[number];
    Rect words{host_x_ + 24, rect.y, lanes_left_ - host_x_ - 24, rect.height};
    if (row.calls.empty()) {
      drawing_.hits.push_back({rect, row.description});
      add_words(words, row.verb, row.object, theme_.muted);
      return;
    }
    const std::uint32_t index = call_shown(number);
    Hit hit{.rect = rect, .tooltip = row.description, .call = index};
    if (const Place place = place_of_call(trace_, index); place.line != 0) {
      hit.line = place;
      hit.tooltip += "\nAt " + replay::line_text(trace_, place) + ".";
      label({rect.x, rect.y, 38, rect.height}, std::to_string(place.line), font::index, theme_.muted,
            Align::right);
    }
    if (index < calls_.size()) {
      add_call(words, row, calls_[index], hit);
    } else {
      const Ending& ending = trace_.host->ending;
      const Colour ink = ending.kind == EndingKind::exited && ending.code == 0 ? theme_.text : theme_.error;
      drawing_.add(Line{{host_x_ - 8, rect.centre().y}, {host_x_ + 8, rect.centre().y}, {ink, 4}});
      add_words(words, row.verb, row.object, ink);
    }
    drawing_.hits.push_back(std::move(hit));
    if (const auto found = findings_.find(number); found != findings_.end())
      add_finding(rect, *found->second);
  }

  void add_finding(Rect row, const Finding& finding) {
    const Rect place{row.x + 39, row.y, 17, row.height};
    add_finding_mark(drawing_, theme_, place.centre(), finding);
    drawing_.hits.push_back({.rect = place,
                             .tooltip = fmt::format("{}: {}", to_string(finding.kind), finding.message()),
                             .line = finding.places.front(),
                             .step = finding.step,
                             .finding = finding.kind});
  }

  // Cuts them off the left of `room`.
  void add_words(Rect& room, std::string_view verb, std::string_view object, Colour ink) {
    label(room.cut_left(text_width("copy out", verb_font_) + 8), verb, verb_font_, ink);
    Font font = object_font_;
    while (font.size > 12 && text_width(object, font) > room.width) font.size -= 1;
    room.cut_left(label(room, object, font, ink) + 6);
  }

  // The fuller of two notes that leaves the words their room.
  [[nodiscard]] std::string note_on(const HostRow& row, const HostCall& call, float spare) const {
    std::string brief = row.calls.size() > 1 ? "× " + with_commas(row.calls.size()) : "";
    std::string more = row.varies ? "varying" : "";
    if (replay::is_made_launch(call) && row.launches.size() < row.calls.size())
      more = row.launches.empty() ? "left out"
                                  : with_commas(row.calls.size() - row.launches.size()) + " left out";
    if (!call.error.empty()) more = replay::spelled(trace_, call.error);
    std::string full = brief + (brief.empty() || more.empty() ? "" : ", ") + more;
    if (text_width(full, note_font) <= spare) return full;
    if (brief.empty() && !row.varies) return call.error.empty() ? more : "error";
    return brief;
  }

  void add_call(Rect words, const HostRow& row, const HostCall& call, Hit& hit) {
    const bool failed = !replay::was_made(call);
    const std::string object = call.kind == Kind::launch ? replay::launch_text(call) : row.object;
    const float spare =
        words.width - text_width("copy out", verb_font_) - text_width(object, {Face::mono, 12}) - 22;
    const std::string note = note_on(row, call, spare);
    words.cut_right(text_width(note, note_font) + 8);
    add_words(words, row.verb, object, failed ? theme_.error : theme_.text);
    words.width = lanes_left_ + 4 - words.x;
    words.cut_left(label(words, note, note_font, failed ? theme_.error : theme_.accent) + 4);

    if (!is_host_code(call.kind)) hit.tooltip = replay::spelled(trace_, call.function) + ": " + hit.tooltip;
    if (row.calls.size() > 1) {
      hit.tooltip += fmt::format(
          "\nOne of {}{}.", replay::count_of(row.calls.size(), is_host_code(call.kind) ? "time" : "call"),
          row.varies ? ", which differ" : "");
    }
    if (replay::is_made_launch(call) && row.launches.size() < row.calls.size() && row.calls.size() > 1)
      hit.tooltip += fmt::format(" All ran, and the trace keeps {}.", with_commas(row.launches.size()));
    if (call.launch != no_index) {
      hit.step = input_.replay.start_step(call.launch);
      hit.tooltip += "\nClick to step through it.";
    }
    if (failed) {
      add_cross(drawing_, {host_x_, words.centre().y}, 6, theme_.error);
    } else {
      add_lines(row, call, {words.x, words.centre().y}, words.height);
    }
  }

  // `from` is where the words end.
  void add_lines(const HostRow& row, const HostCall& call, Point from, float height) {
    const Point host{host_x_, from.y};
    const Point lane{lane_x(row.lane), from.y};
    if (holds_up_host(call)) {
      drawing_.add(Box{{host.x - 4, host.y - (height / 2) + 2, 8, height - 4}, theme_.warning, {}, 2});
      waited_ = true;
    } else if (is_host_code(call.kind)) {
      drawing_.add(Box{{host.x - 5, host.y - 5, 10, 10}, theme_.panel, {theme_.text, 2}, 1});
      has_host_code_ = true;
    } else {
      drawing_.add(Circle{host, 4, theme_.muted});
    }
    const Stroke waiting{theme_.warning, 1.5F, Dash::dashed};
    if (is_wait(call.kind)) {
      std::uint32_t last = call.kind == Kind::wait_for_event ? row.event_lane : row.lane;
      const bool for_all = call.kind == Kind::wait_for_device || call.kind == Kind::reset;
      if (for_all) last = lanes_ - 1;
      if (last == no_index) return;
      add_arrow(from, lane_x(last), waiting, true);
      for (std::uint32_t each = for_all ? 0 : last; each <= last; ++each)
        drawing_.add(Circle{{lane_x(each), from.y}, 4, theme_.warning});
    } else if (call.kind == Kind::stream_waits) {
      if (row.event_lane != no_index && row.event_lane != row.lane) {
        const Point event{lane_x(row.event_lane), from.y};
        drawing_.add(Line{event, lane, waiting});
        add_arrowhead(drawing_, event, lane, 10, theme_.warning);
        drawing_.add(Circle{event, 5, theme_.panel, {theme_.warning, 2}});
      }
      drawing_.add(Line{{lane.x, lane.y - 8}, {lane.x, lane.y + 8}, {theme_.warning, 4}});
    } else if (call.kind == Kind::record_event) {
      add_arrow(from, lane.x - mark_reach, {theme_.muted, 1.5F}, false);
      drawing_.add(Circle{lane, 5, theme_.panel, {theme_.warning, 2}});
    } else if (call.kind >= Kind::copy && call.kind <= Kind::callback) {
      const Colour colour = call.kind == Kind::launch ? theme_.accent : theme_.muted;
      const bool comes_back =
          call.kind == Kind::copy && replay::is_on_host(call.target) && !replay::is_on_host(call.source);
      add_arrow(from, lane.x - mark_reach, {colour, 1.5F}, comes_back);
      drawing_.add(
          Box{{lane.x - mark_reach, lane.y - (height / 2) + 3, 2 * mark_reach, height - 6}, colour, {}, 3});
    }
  }

  // Between the host's line and `x`, with a gap for the words.
  void add_arrow(Point from, float x, Stroke stroke, bool to_host) {
    const Point near{host_x_ + 5, from.y};
    const Point far{x, from.y};
    drawing_.add(Line{near, {host_x_ + 20, from.y}, stroke});
    if (from.x < x) drawing_.add(Line{from, far, stroke});
    add_arrowhead(drawing_, to_host ? far : near, to_host ? near : far, 10, stroke.colour);
  }

  static constexpr Font note_font{Face::bold, 14};

  const HostRows& host_;
  const Trace& trace_ = input_.replay.trace();
  const std::vector<HostCall>& calls_ = trace_.host->calls;
  std::uint32_t lanes_ = std::min(host_.streams.size(), most_lanes);
  std::uint32_t current_ = current_call();
  std::map<std::size_t, const Finding*> findings_;  // By row.

  float host_x_ = 0;
  float lanes_left_ = 0;
  float lane_pitch_ = 0;
  Font verb_font_;
  Font object_font_;
  bool waited_ = false;  // Whether the page has these, for the legend.
  bool looped_ = false;
  bool has_host_code_ = false;
};

}  // namespace

float host_calls_height(const HostRows& host) {
  return host_heading_height + (usual_pitch * host.rows.size()) + footer_height;
}

void add_host_calls(Drawing& drawing, const ViewInput& input, Rect& room, const HostRows& host) {
  HostPainter(drawing, input, host).paint(room);
}

}  // namespace warpwalk::diagrams
