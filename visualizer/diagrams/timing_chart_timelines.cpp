#include <fmt/format.h>

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/timing_bars.hpp"
#include "visualizer/diagrams/timing_charts.hpp"

namespace warpwalk::diagrams {
namespace {

std::vector<std::string> stages_of(const TimedRun& run) {
  std::vector<std::string> stages;
  for (const results::TimedSpan& span : run.spans) {
    if (std::ranges::count(stages, span.stage) == 0) stages.push_back(span.stage);
  }
  return stages;
}

// Two slots' kernels can run side by side; then each takes half of the lane.
bool shares_its_lane(const TimedRun& run, const std::string& stage) {
  double busy_until = 0;
  for (const results::TimedSpan& span : run.spans) {
    if (span.stage != stage) continue;
    if (span.start_ms + ((span.end_ms - span.start_ms) / 10) < busy_until) return true;
    busy_until = span.end_ms;
  }
  return false;
}

void add_lane(Drawing& drawing, const Style& style, Rect lane, const TimedRun& run, const std::string& stage,
              double longest) {
  const Theme& theme = style.theme;
  drawing.add(Box{lane, theme.inset});
  const bool is_split = shares_its_lane(run, stage);
  const auto x_at = [&](double milliseconds) {
    return lane.x + ((lane.width - 2) * static_cast<float>(std::clamp(milliseconds / longest, 0.0, 1.0)));
  };
  for (const results::TimedSpan& span : run.spans) {
    if (span.stage != stage) continue;
    Rect box{x_at(span.start_ms), lane.y, std::max(x_at(span.end_ms) - x_at(span.start_ms) - 1, 2.0F),
             lane.height};
    if (is_split) box = span.slot == 0 ? box.cut_top(lane.height / 2) : box.cut_bottom(lane.height / 2);
    const Colour colour = theme.thread(span.slot == 0 ? 1 : 0);
    drawing.add(Box{box, colour, {}, 2});
    if (box.width >= 14 && box.height >= 13)
      drawing.add(
          Text{box.centre(), std::to_string(span.chunk), font::badge, theme.ink_on(colour), Align::centre});
    drawing.hits.push_back({box, fmt::format("{} of chunk {}, in slot {}\n{}", stage, span.chunk, span.slot,
                                             duration_text(span.end_ms - span.start_ms))});
  }
}

}  // namespace

void add_chart_timelines(Drawing& drawing, const ChartInput& input, Rect room,
                         std::span<const TimedRun> runs) {
  const Style& style = input.style;
  const Theme& theme = style.theme;
  constexpr float heading_height = 19;
  const float names_width = style.fonts.width("kernel", font::label) + 10;
  double longest = 1e-6;
  for (const TimedRun& run : runs)
    longest = std::max(longest, std::ranges::max(run.spans, {}, &results::TimedSpan::end_ms).end_ms);

  Rect axis = room.cut_bottom(heading_height);
  axis.cut_left(names_width);
  const double step = round_step(longest, static_cast<int>(axis.width / 90));
  for (int k = 0; k * step <= longest; ++k) {
    const float x = axis.x + ((axis.width - 2) * static_cast<float>(k * step / longest));
    const std::string text = fmt::format("{:g} ms", k * step);
    drawing.add(Line{{x, axis.y}, {x, axis.y + 12}, {theme.faint}});
    if (x + 4 + style.fonts.width(text, font::note) <= axis.right())
      drawing.add(Text{{x + 4, axis.centre().y}, text, font::note, theme.muted});
  }
  const float height = room.height / static_cast<float>(runs.size());
  for (const TimedRun& run : runs) {
    Rect part = room.cut_top(height);
    Rect heading = part.cut_top(heading_height);
    heading.cut_left(add_label(drawing, style, heading, run.label, {Face::bold, 15}, theme.text) + 12);
    add_label(drawing, style, heading,
              fmt::format("the first {} chunks; {}", run.spans.back().chunk + 1, run.size), font::note,
              theme.muted);
    const std::vector<std::string> stages = stages_of(run);
    const float pitch = (part.height - 3) / static_cast<float>(stages.size());
    for (const std::string& stage : stages) {
      Rect lane = part.cut_top(pitch);
      add_label(drawing, style, lane.cut_left(names_width), stage,
                {Face::regular, std::min(pitch * 0.85F, 15.0F)}, theme.text);
      add_lane(drawing, style, lane.inset(0, 1), run, stage, longest);
    }
  }
}

}  // namespace warpwalk::diagrams
