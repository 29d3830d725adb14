#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "kernels/timing/results/figures.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/timing_charts.hpp"

namespace warpwalk::diagrams {
namespace {

struct Series {
  std::string label;
  Colour colour;
  Dash dash = Dash::solid;
  std::vector<const TimedRun*> points;
  std::string untimed;
};

std::vector<Series> series_of(const Theme& theme, std::span<const TimedRun> runs) {
  std::vector<Series> all;
  std::uint32_t colours = 0;
  for (const TimedRun& run : runs) {
    auto series = std::ranges::find(all, run.label, &Series::label);
    if (series == all.end()) {
      series = all.insert(series, run.on_cpu ? Series{run.label, theme.faint, Dash::dashed}
                                             : Series{run.label, theme.thread(colours++)});
    }
    if (run.samples == 0) {
      series->untimed = run.untimed;
    } else {
      series->points.push_back(&run);
    }
  }
  return all;
}

void add_legend(Drawing& drawing, const Style& style, Rect& room, const std::vector<Series>& all, Font font) {
  Rect line = room.cut_top(line_pitch(font));
  for (const Series& series : all) {
    const std::string text = series.untimed.empty()
                                 ? series.label
                                 : fmt::format("{} (not timed: {})", series.label, series.untimed);
    if (line.width < style.fonts.width(text, font) + 32 && line.x > room.x)
      line = room.cut_top(line_pitch(font));
    const Rect key = line.cut_left(30);
    drawing.add(Line{
        {key.x + 2, key.centre().y}, {key.right() - 6, key.centre().y}, {series.colour, 3, series.dash}});
    line.cut_left(add_label(drawing, style, line, text, font, style.theme.text) + 16);
  }
}

}  // namespace

void add_chart_sweep(Drawing& drawing, const ChartInput& input, Rect room, std::span<const TimedRun> runs) {
  const Style& style = input.style;
  const Theme& theme = style.theme;
  const Font font = room.width > 800 ? font::body : font::note;
  const float pitch = line_pitch(font);
  const std::vector<Series> all = series_of(theme, runs);
  add_legend(drawing, style, room, all, font);

  const auto x_of = [&](const TimedRun& run) { return run.parameter(input.chart.axis).value_or(0); };
  std::set<std::int64_t> values;
  for (const TimedRun& run : runs) values.insert(x_of(run));
  Rect axis_name = room.cut_bottom(pitch);
  const Rect ticks = room.cut_bottom(pitch + 2);
  const Rect scale = room.cut_left(style.fonts.width("88888", font) + 8);
  Rect above = room.cut_top(pitch + 4);
  if (room.height < 2 * pitch) return;
  add_label(drawing, style, axis_name, input.chart.axis, font, theme.text, Align::centre);
  add_label(drawing, style, {scale.x, above.y, scale.width, pitch}, "GB/s", font, theme.text);

  const double highest = highest_bandwidth(input.timing, runs);
  const auto y_at = [&](double gb_per_s) {
    return room.bottom() - (room.height * static_cast<float>(gb_per_s / highest));
  };
  const double step = round_step(highest, std::min(static_cast<int>(room.height / pitch / 1.5F), 7));
  for (int k = 0; k * step <= highest; ++k) {
    const float y = y_at(k * step);
    drawing.add(Line{{room.x, y}, {room.right(), y}, {theme.border}});
    if (y - (pitch / 2) < above.y + pitch) continue;
    add_label(drawing, style, {scale.x, y - (pitch / 2), scale.width - 8, pitch},
              fmt::format("{:g}", k * step), font, theme.muted, Align::right);
  }
  const auto add_limit = [&](const char* name, double gb_per_s, Dash dash) {
    if (gb_per_s <= 0) return;
    const Stroke stroke{theme.muted, 1, dash};
    drawing.add(Line{{room.x, y_at(gb_per_s)}, {room.right(), y_at(gb_per_s)}, stroke});
    above.cut_right(add_label(drawing, style, above,
                              fmt::format("{} {}", name, results::bandwidth_text(gb_per_s)), font::note,
                              theme.muted, Align::right) +
                    6);
    const Rect key = above.cut_right(36);
    drawing.add(Line{{key.x + 14, key.centre().y}, {key.right(), key.centre().y}, stroke});
  };
  add_limit("nominal", input.timing.nominal_gb_per_s, Dash::solid);
  add_limit("measured copy", input.timing.copy_gb_per_s, Dash::dashed);

  // The values double, so even steps make a logarithmic axis.
  const float column = room.width / static_cast<float>(values.size());
  const auto x_at = [&](std::int64_t value) {
    return room.x + (column * (static_cast<float>(std::distance(values.begin(), values.find(value))) + 0.5F));
  };
  float free_from = 0;
  for (const std::int64_t value : values) {
    const std::string text = results::size_text(value);
    const float half = (style.fonts.width(text, font) / 2) + 3;
    if (x_at(value) - half < free_from || x_at(value) + half > room.right()) continue;
    drawing.add(Text{{x_at(value), ticks.centre().y + 2}, text, font, theme.muted, Align::centre});
    free_from = x_at(value) + half;
  }
  for (const Series& series : all) {
    std::optional<Point> previous;
    for (const TimedRun* run : series.points) {
      const Point point{x_at(x_of(*run)), y_at(run->gb_per_s())};
      if (previous) drawing.add(Line{*previous, point, {series.colour, 3, series.dash}});
      drawing.add(Circle{point, 4.5F, series.colour});
      drawing.hits.push_back({Rect{point.x, point.y, 0, 0}.inset(-7, -7), run_tooltip(input.timing, *run)});
      previous = point;
    }
  }
}

}  // namespace warpwalk::diagrams
