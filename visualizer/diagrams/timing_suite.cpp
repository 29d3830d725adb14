#include "visualizer/diagrams/timing_suite.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/timing/results/figures.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/timing_charts.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float least_timelines_height = 135;

void add_chart_buttons(Drawing& drawing, const Style& style, Rect& room, const Timing& timing,
                       const Page& page) {
  if (timing.charts.size() < 2) return;
  constexpr float height = 26;
  Rect line = room.cut_top(height);
  for (std::size_t k = 0; k < timing.charts.size(); ++k) {
    const results::Chart& chart = timing.charts[k];
    const float width = std::min(style.fonts.width(chart.name, font::note) + 20, room.width);
    if (line.width < width) line = room.cut_top(height);
    const Rect button = line.cut_left(width).inset(2, 2);
    add_toggle(drawing, style, button, chart.name, font::note, k == page.number);
    drawing.hits.push_back({.rect = button, .tooltip = chart.title, .turn = PageTurn{page.key, k}});
  }
}

// The size that all of the runs have, if they have one.
std::string shared_size(const std::vector<TimedRun>& runs) {
  const std::optional<std::int64_t> n = runs.front().parameter("n");
  const bool is_shared =
      n && std::ranges::all_of(runs, [&](const TimedRun& run) { return run.parameter("n") == n; });
  return is_shared ? "n = " + results::size_text(*n) : "";
}

}  // namespace

Drawing draw_suite(const Style& style, Size frame, const Timing& timing, const Selection& selection) {
  const Theme& theme = style.theme;
  const Page page = choose_page(selection, "chart", timing.charts.size(), 1, 0);
  const results::Chart& chart = timing.charts.at(page.number);
  const std::vector<TimedRun> runs = timing.runs_of(chart);
  Drawing drawing{frame};
  Rect room{0, 0, frame.width, frame.height};
  add_chart_buttons(drawing, style, room, timing, page);
  if (runs.empty()) return drawing;

  const bool is_roomy = frame.height >= 480;
  Rect heading = room.cut_top(is_roomy ? 32 : 24);
  drawing.hits.push_back({heading, chart.title + "\n" + chart.note});
  heading.cut_left(
      add_label(drawing, style, heading, chart.title, is_roomy ? font::title : font::heading, theme.text) +
      14);
  add_label(drawing, style, heading, shared_size(runs), font::label, theme.muted);

  // Where the times come from is never left out, but the chart's note may be.
  std::string note = origin_text(timing);
  if (frame.height >= 440) {
    const char* sense = chart.by_bandwidth ? " Longer is faster." : " Shorter is faster.";
    note = fmt::format("{}{} {}", chart.note, chart.axis.empty() ? sense : "", note);
  }
  add_footnote(drawing, style, room, note, room.height / 3);

  const ChartInput input{style, selection, timing, chart};
  if (!chart.axis.empty()) {
    add_chart_sweep(drawing, input, room, runs);
    return drawing;
  }
  std::vector<TimedRun> with_spans;
  std::ranges::copy_if(runs, std::back_inserter(with_spans),
                       [](const TimedRun& run) { return !run.spans.empty(); });
  if (!with_spans.empty() && room.height >= least_timelines_height)
    add_chart_timelines(drawing, input, room.cut_top(std::max(room.height * 0.58F, least_timelines_height)),
                        with_spans);
  add_chart_bars(drawing, input, room, runs);
  return drawing;
}

}  // namespace warpwalk::diagrams
