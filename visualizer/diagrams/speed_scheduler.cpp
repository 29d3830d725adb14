// One scheduler's warps, cycle by cycle.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "visualizer/diagrams/speed_parts.hpp"
#include "visualizer/diagrams/view_parts.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

using results::WarpState;
using StateCycles = std::array<double, results::warp_state_names.size()>;

// By WarpState.
constexpr std::array<std::pair<std::string_view, std::string_view>, results::warp_state_names.size()>
    warp_state_words{{{"issues", "issues"},
                      {"memory", "waits for memory"},
                      {"shared", "waits for shared memory or a shuffle"},
                      {"a result", "waits for a result"},
                      {"barrier", "waits at a barrier"},
                      {"a busy unit", "waits for a busy unit"}}};

// The part of the span that is in sight. Its count is not above 0 if there is none.
Extent part_in_sight(const results::WarpSpan& span, Extent shown) {
  const double first = std::max<double>(span.start, shown.first);
  return {first, std::min<double>(span.end, shown.first + shown.count) - first};
}

StateCycles cycles_by_state(const results::SchedulerTimeline& timeline, Extent shown) {
  StateCycles cycles{};
  for (const results::WarpSpan& span : timeline.spans)
    cycles.at(static_cast<std::size_t>(span.state)) += std::max(part_in_sight(span, shown).count, 0.0);
  return cycles;
}

// It is worked out from what is in sight, so that it is true of the picture.
std::string scheduler_sentence(const StateCycles& cycles, Extent shown, std::uint32_t warps) {
  const double issuing = std::min(cycles[0] / shown.count, 1.0);
  const std::string opening = fmt::format("It issues in {} of these {} cycles", percent_text(issuing),
                                          with_commas(static_cast<std::uint64_t>(std::llround(shown.count))));
  const auto longest =
      static_cast<std::size_t>(std::max_element(cycles.begin() + 1, cycles.end()) - cycles.begin());
  if (cycles.at(longest) == 0) return opening + ".";
  if (issuing >= 0.8 && warps > 1) return opening + ": while one warp waits, others issue.";
  return fmt::format("{}. Most often, a stalled warp {}.", opening, warp_state_words.at(longest).second);
}

// Once for each count of warps; of two, the launch's own, which is last.
std::vector<const results::SchedulerTimeline*> timelines_on_offer(const results::LaunchEstimate& launch) {
  std::vector<const results::SchedulerTimeline*> offered;
  for (const results::SchedulerTimeline& timeline : launch.timelines) {
    std::erase_if(offered, [&](const auto* other) { return other->warps == timeline.warps; });
    if (timeline.warps != 0 && timeline.cycles != 0) offered.push_back(&timeline);
  }
  return offered;
}

class SchedulerPainter : ViewPainter {
 public:
  SchedulerPainter(Drawing& drawing, const SpeedInput& speed)
      : ViewPainter(drawing, speed.view), speed_(speed) {}

  void paint(Rect room) {
    const auto offered = timelines_on_offer(speed_.choice.launch());
    const Rect buttons =
        add_part_heading(drawing_, speed_, room, "One scheduler, cycle by cycle",
                         "An SM has four. In each cycle, one can issue an instruction of one of "
                         "its warps\nThe wheel zooms");
    if (offered.empty()) {
      add_paragraph(drawing_, style_, room, "This launch runs no instructions.", font::label, theme_.muted);
      return;
    }
    const auto chosen = static_cast<std::size_t>(
        choose_page(input_.selection, scheduler_warps_key, offered.size(), 1, offered.size() - 1).number);
    add_buttons(buttons, offered, chosen);
    const results::SchedulerTimeline& timeline = *offered[chosen];

    const auto total = static_cast<double>(timeline.cycles);
    ZoomArea area{.key = "cycles", .shown = {0, total}, .total = total, .least_count = std::min(32.0, total)};
    shown_ = area.shown = zoomed_extent(input_.selection, area);
    const StateCycles cycles = cycles_by_state(timeline, shown_);
    // A few warps need little room, and their words should stay near them.
    room.height = std::min(room.height, 140 + (34 * static_cast<float>(timeline.warps)));
    add_sentence(room, scheduler_sentence(cycles, shown_, timeline.warps));
    add_legend(room.cut_bottom(20), cycles);

    const Rect names = room.cut_left(text_width("warp 15", speed_.note_font()) + 8);
    plot_ = area.rect = room;
    drawing_.zoom_areas.push_back(std::move(area));
    add_rows(names, timeline);
  }

 private:
  void add_buttons(Rect room, const std::vector<const results::SchedulerTimeline*>& offered,
                   std::size_t chosen) {
    const auto count = static_cast<float>(offered.size());
    Rect row = room.cut_right(std::min(room.width, count * 30));
    room.cut_right(std::min(room.width, 5.0F));
    label(room, "warps", font::note, theme_.muted, Align::right);
    const float pitch = row.width / count;
    for (std::size_t k = 0; k < offered.size(); ++k) {
      const Rect button = row.cut_left(pitch).inset(1.5F, 1);
      add_toggle(drawing_, style_, button, std::to_string(offered[k]->warps), font::note, k == chosen);
      drawing_.hits.push_back(
          {.rect = button,
           .tooltip = fmt::format("With {}{}\nOver its whole run, the scheduler issues in {} of the cycles",
                                  replay::count_of(offered[k]->warps, "warp"),
                                  k + 1 == offered.size() ? ", as in this launch" : "",
                                  percent_text(offered[k]->issue_share)),
           .turn = PageTurn{scheduler_warps_key, k}});
    }
  }

  void add_sentence(Rect& room, const std::string& sentence) {
    const Font font = room.height < 170 ? font::note : speed_.label_font();
    const float height = std::min(paragraph_height(style_, sentence, font, room.width),
                                  (room.height < 110 ? 1.0F : 2.0F) * line_pitch(font));
    const Rect rect = room.cut_bottom(height);
    add_paragraph(drawing_, style_, rect, sentence, font, theme_.text);
    drawing_.hits.push_back({rect, sentence});
  }

  void add_legend(Rect room, const StateCycles& cycles) {
    bool has_named_waits = false;
    for (std::size_t k = 0; k < cycles.size(); ++k) {
      if (cycles.at(k) == 0) continue;
      if (k != 0 && !std::exchange(has_named_waits, true))
        room.cut_left(label(room, "waits for:", font::note, theme_.muted) + 6);
      if (const auto sample = add_legend_entry(drawing_, style_, room, warp_state_words.at(k).first, 12, 10))
        drawing_.add(
            Box{sample->inset(0, k == 0 ? 4 : 8), warp_state_colour(theme_, static_cast<WarpState>(k))});
    }
  }

  // The top row has every warp's issues, so its gaps are the cycles that are lost.
  void add_rows(Rect names, const results::SchedulerTimeline& timeline) {
    const Font small = speed_.note_font();
    Rect rows = plot_;
    const Rect all = rows.cut_top(std::min(speed_.is_large ? 24.0F : 16.0F, rows.height / 3));
    rows.cut_top(3);
    drawing_.add(Box{all, theme_.inset, {theme_.border}});
    if (all.height >= small.size)
      label({names.x, all.y, names.width, all.height}, "issued", small, theme_.text);
    const float pitch =
        std::min(rows.height / static_cast<float>(timeline.warps), speed_.is_large ? 34.0F : 24.0F);
    const std::uint32_t stride = things_spanning(small.size + 2, pitch);
    for (std::uint32_t warp = 0; warp < timeline.warps; warp += stride) {
      const Rect row{names.x, rows.y + (pitch * static_cast<float>(warp)), names.width,
                     std::max(pitch, small.size + 2)};
      if (row.bottom() <= rows.bottom() + 1) label(row, fmt::format("warp {}", warp), small, theme_.muted);
    }
    // Issues come last, so that the briefest is not painted over.
    for (const bool issues : {false, true}) {
      for (const results::WarpSpan& span : timeline.spans) {
        if ((span.state == WarpState::issues) != issues || span.warp >= timeline.warps) continue;
        add_span(span, {rows.x, rows.y + (pitch * static_cast<float>(span.warp)), rows.width, pitch}, all);
      }
    }
  }

  void add_span(const results::WarpSpan& span, Rect row, Rect all) {
    const Extent part = part_in_sight(span, shown_);
    if (part.count <= 0) return;
    const double scale = plot_.width / shown_.count;
    row.width = std::max(static_cast<float>(part.count * scale), 1.0F);
    row.x = std::min(plot_.x + static_cast<float>((part.first - shown_.first) * scale),
                     plot_.right() - row.width);
    const Colour colour = warp_state_colour(theme_, span.state);
    if (span.state == WarpState::issues) {
      drawing_.add(Box{row.inset(0, row.height * 0.08F), colour});
      drawing_.add(Box{{row.x, all.y, row.width, all.height}, colour});
    } else {
      drawing_.add(Box{row.inset(0, (row.height - std::min(row.height * 0.3F + 0.5F, 4.0F)) / 2), colour});
    }
    if (row.width < 3) return;
    Hit hit{row, fmt::format("warp {} {}: {}", span.warp, warp_state_verb(span.state),
                             replay::count_of(span.end - span.start, "cycle"))};
    if (span.place.line != 0)
      hit.tooltip +=
          fmt::format("\nLine {}\n\t{}", span.place.line, source_line_text(speed_.choice.run(), span.place));
    if (const auto place = place_in_trace(speed_.choice.run(), span.place, input_.replay.trace()))
      hit.turn = turn_to_light({*place});
    drawing_.hits.push_back(std::move(hit));
  }

  const SpeedInput& speed_;
  Extent shown_;
  Rect plot_;
};

}  // namespace

Colour warp_state_colour(const Theme& theme, WarpState state) {
  const std::array<Colour, results::warp_state_names.size()> colours{
      theme.accent, theme.threads[0], theme.threads[2], theme.threads[5], theme.threads[3], theme.faint};
  return colours.at(static_cast<std::size_t>(state));
}

std::string_view warp_state_name(WarpState state) {
  return warp_state_words.at(static_cast<std::size_t>(state)).first;
}

std::string_view warp_state_verb(WarpState state) {
  return warp_state_words.at(static_cast<std::size_t>(state)).second;
}

void add_scheduler(Drawing& drawing, const SpeedInput& input, Rect room) {
  SchedulerPainter(drawing, input).paint(room);
}

}  // namespace warpwalk::diagrams
