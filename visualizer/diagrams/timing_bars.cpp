#include "visualizer/diagrams/timing_bars.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float bars_heading_height = 24;
constexpr float bar_pitch = 34;

void add_run_bars(Drawing& drawing, const Style& style, Rect room, const results::TimedRun& run,
                  double longest, bool fastest) {
  const Theme& theme = style.theme;
  drawing.hits.push_back(
      {room, fmt::format("{}\nmedian of {}: {}\nfastest {}, slowest {}", run.size,
                         replay::count_of(run.samples, "run"), duration_text(run.median_ms),
                         duration_text(run.fastest_ms), duration_text(run.slowest_ms))});
  Rect words = room.cut_top(21);
  words.cut_right(add_label(drawing, style, words, duration_text(run.median_ms), {Face::bold, 15}, theme.text,
                            Align::right) +
                  10);
  Rect name = words;
  name.width = std::max(words.width * 0.4F, words.width - style.fonts.width(run.size, font::note) - 10);
  words.cut_left(add_label(drawing, style, name, run.label, font::label, theme.text) +
                 (run.label.empty() ? 0.0F : 10.0F));
  add_label(drawing, style, words, run.size, font::note, theme.muted);

  Rect bar = room.cut_top(9);
  drawing.add(Box{bar, theme.inset, {}, 3});
  bar.width = std::max(longest > 0 ? static_cast<float>(run.median_ms / longest) * bar.width : 0, 3.0F);
  drawing.add(Box{bar, fastest ? theme.accent : theme.bar, {}, 3});
}

// Of a suite, the first chart's times on the GPU, which is what the heading names.
std::vector<results::TimedRun> shown_runs(const results::Timing& timing) {
  if (timing.charts.empty()) return timing.runs;
  std::vector<results::TimedRun> runs = timing.runs_of(timing.charts.front());
  std::erase_if(runs, [](const results::TimedRun& run) { return run.on_cpu || run.samples == 0; });
  return runs;
}

}  // namespace

std::string duration_text(double milliseconds) {
  double value = milliseconds;
  const char* unit = "ms";
  if (milliseconds > 0 && milliseconds < 0.0009995) {
    value *= 1e6;
    unit = "ns";
  } else if (milliseconds < 0.9995) {
    value *= 1000;
    unit = "µs";
  } else if (milliseconds >= 999.5) {
    value /= 1000;
    unit = "s";
  }
  return fmt::format("{:.{}f} {}", value, static_cast<int>(value < 99.95) + static_cast<int>(value < 9.995),
                     unit);
}

float timing_height(const results::Timing& timing) {
  return bars_heading_height + (bar_pitch * static_cast<float>(shown_runs(timing).size()));
}

Drawing draw_timing(const Style& style, Size frame, const results::Timing& timing,
                    const Selection& selection) {
  const std::vector<results::TimedRun> runs = shown_runs(timing);
  Drawing drawing{frame};
  Rect room{0, 0, frame.width, frame.height};
  Rect heading = room.cut_top(bars_heading_height);
  const auto fitting = [&] {
    return static_cast<std::uint64_t>(std::max(room.height + 0.5F, 0.0F) / bar_pitch);
  };
  Rect footer;
  if (fitting() < runs.size()) footer = room.cut_bottom(pager_height);
  const Page page = choose_page(selection, "timing", runs.size(), fitting(), 0);
  add_pager(drawing, style, footer, page, "runs");

  heading.cut_left(add_label(drawing, style, heading, "Timed run", font::heading, style.theme.text) + 12);
  const std::string device = (timing.recorded ? "recorded on " : "measured on ") + timing.device;
  const std::string date = ", " + timing.date;
  add_label(drawing, style, heading,
            style.fonts.elide(device, font::note, heading.width - style.fonts.width(date, font::note)) + date,
            font::note, style.theme.muted, Align::right);
  drawing.hits.push_back(
      {heading,
       device + date + (timing.recorded ? "\nThese times were measured earlier, not in this run." : "")});
  if (runs.empty()) return drawing;

  const auto [fastest, slowest] = std::ranges::minmax_element(runs, {}, &results::TimedRun::median_ms);
  for (std::uint64_t k = page.first; k < page.end; ++k) {
    add_run_bars(drawing, style, room.cut_top(bar_pitch), runs[k], slowest->median_ms, &runs[k] == &*fastest);
  }
  return drawing;
}

}  // namespace warpwalk::diagrams
