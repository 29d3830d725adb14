#include "visualizer/diagrams/timing_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/estimate_bars.hpp"
#include "visualizer/diagrams/timing_bars.hpp"
#include "visualizer/diagrams/timing_suite.hpp"
#include "visualizer/diagrams/view_parts.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float least_run_height = 84;

std::string_view why_untimed(const ViewInput& input) {
  if (std::ranges::count(input.findings, findings::Severity::error, &Finding::severity) != 0)
    return "No measured times: a kernel with an error is not timed, since a timed run has no guards. Fix the "
           "error "
           "first.";
  return "No measured times for this kernel. They come from an optimised build, run without probes on an "
         "NVIDIA GPU: "
         "open its source on a machine that has one, or run `warpwalk time` there.";
}

Drawing draw_untimed(const ViewInput& input, const std::optional<EstimateChoice>& estimated) {
  const Style& style = input.style;
  if (!estimated) return draw_message(style, input.frame, why_untimed(input));
  Drawing drawing{input.frame};
  Rect room{0, 0, input.frame.width, input.frame.height};
  add_view_heading(drawing, style, room, "Not measured", estimate_origin_text(estimated->estimate->card),
                   style.theme.muted);
  add_footnote(drawing, style, room, why_untimed(input));
  add_estimated_runs(drawing, input, room, *estimated);
  return drawing;
}

void add_run(Drawing& drawing, const Style& style, Rect room, const results::TimedRun& run, double longest,
             bool fastest) {
  const Theme& theme = style.theme;
  const bool large = room.height >= 120;
  const Font name_font{Face::bold, large ? 22.0F : 17.0F};
  const Font detail_font = large ? font::body : font::note;
  const std::string spread =
      fmt::format("{}: middle half {} to {}, all {} to {}", replay::count_of(run.samples, "run"),
                  duration_text(run.lower_quartile_ms), duration_text(run.upper_quartile_ms),
                  duration_text(run.fastest_ms), duration_text(run.slowest_ms));
  drawing.hits.push_back({room, fmt::format("{}\n{}\nmedian {}\n{}", run.label, run.size,
                                            duration_text(run.median_ms), spread)});
  room.cut_bottom(room.height * 0.12F);

  Rect words = room.cut_top(line_pitch(name_font));
  words.cut_right(
      add_label(drawing, style, words, duration_text(run.median_ms), name_font, theme.text, Align::right) +
      14);
  const Font size_font = large ? Font{Face::regular, 20} : font::label;
  Rect name = words;
  name.width = std::max(words.width * 0.25F, words.width - style.fonts.width(run.size, size_font) - 13);
  words.cut_left(add_label(drawing, style, name, run.label, name_font, theme.text) +
                 (run.label.empty() ? 0 : 12));
  add_label(drawing, style, words, run.size, size_font, theme.text);
  add_label(drawing, style, room.cut_bottom(line_pitch(detail_font)), spread, detail_font, theme.muted);

  const Rect track = room.inset(1, 2);
  const auto x_at = [&](double milliseconds) {
    return track.x +
           (longest > 0 ? track.width * static_cast<float>(std::clamp(milliseconds / longest, 0.0, 1.0)) : 0);
  };
  drawing.add(Box{track, theme.inset, {}, 4});
  const Rect bar{track.x, track.y, std::max(x_at(run.median_ms) - track.x, 3.0F), track.height};
  drawing.add(Box{bar, fastest ? theme.accent : theme.bar, {}, 4});
  const Stroke whisker{theme.text, 1.5F};
  const float y = track.centre().y;
  drawing.add(Line{{x_at(run.lower_quartile_ms), y}, {x_at(run.upper_quartile_ms), y}, whisker});
  for (const float x : {x_at(run.lower_quartile_ms), x_at(run.upper_quartile_ms)})
    drawing.add(Line{{x, y - (track.height / 4)}, {x, y + (track.height / 4)}, whisker});
}

}  // namespace

Drawing draw_timing_view(const ViewInput& input, const results::Timing* timing,
                         const std::optional<EstimateChoice>& estimated) {
  const Style& style = input.style;
  if (timing == nullptr || timing->runs.empty()) return draw_untimed(input, estimated);
  if (!timing->charts.empty()) return draw_suite(style, input.frame, *timing, input.selection);
  Drawing drawing{input.frame};
  Rect room{0, 0, input.frame.width, input.frame.height};
  add_view_heading(drawing, style, room, timing->device,
                   fmt::format("{} {}", timing->recorded ? "recorded" : "measured", timing->date),
                   style.theme.muted);
  const std::string note = fmt::format(
      "Optimised build, no probes. A bar is the median; its whisker spans the middle half of the runs.{}",
      timing->recorded ? " These times were measured earlier, not in this run." : "");
  add_footnote(drawing, style, room, note);

  const std::vector<results::TimedRun>& runs = timing->runs;
  Rect footer;
  if (least_run_height * runs.size() > room.height) footer = room.cut_bottom(pager_height);
  const Page page = choose_page(input.selection, "timed runs", runs.size(),
                                static_cast<std::uint64_t>(room.height / least_run_height), 0);
  const float pitch = page.count > 1 ? least_run_height
                                     : std::min(room.height / runs.size(), std::max(room.height / 3, 120.0F));
  double longest = 0;
  for (const results::TimedRun& run : runs)
    longest = std::max({longest, run.median_ms, run.upper_quartile_ms});
  const double least = std::ranges::min_element(runs, {}, &results::TimedRun::median_ms)->median_ms;
  for (std::uint64_t k = page.first; k < page.end; ++k)
    add_run(drawing, style, room.cut_top(pitch), runs[k], longest, runs[k].median_ms == least);
  add_pager(drawing, style, footer, page.counted_from_one(), "bars");
  return drawing;
}

}  // namespace warpwalk::diagrams
