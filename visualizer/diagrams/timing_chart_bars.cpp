#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/timing/results/figures.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/timing_bars.hpp"
#include "visualizer/diagrams/timing_charts.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float least_bar_pitch = 19;
constexpr float most_bar_pitch = 88;
constexpr float label_gap = 12;

class Bars {
 public:
  Bars(Drawing& drawing, const ChartInput& input, std::span<const TimedRun> runs, Rect room, float pitch)
      : drawing_(drawing),
        input_(input),
        font_{Face::regular, std::min({pitch * 0.68F, room.width / 38, 20.0F})} {
    const Fonts& fonts = input.style.fonts;
    for (const TimedRun& run : runs) {
      label_width_ = std::max(label_width_, std::min(fonts.width(run.label, font_) + 1, room.width * 0.36F));
      if (run.bytes != 0) rate_width_ = fonts.width("88888 GB/s", font_);
      longest_ = std::max(longest_, run.upper_quartile_ms);
      if (run.samples != 0 && input.chart.by_bandwidth &&
          (best_ == nullptr || run.gb_per_s() > best_->gb_per_s()))
        best_ = &run;
    }
    if (input.chart.by_bandwidth) longest_ = highest_bandwidth(input.timing, runs);
    room.cut_left(label_width_ + label_gap);
    room.cut_right(rate_width_ + fonts.width("888.8 ms", bold()) + label_gap);
    track_ = room;
  }

  void add(Rect row, const TimedRun& run) const {
    const Style& style = input_.style;
    const Theme& theme = style.theme;
    drawing_.hits.push_back({row, run_tooltip(input_.timing, run)});
    add_label(drawing_, style, row.cut_left(label_width_), run.label, font_, theme.text);
    row.cut_left(label_gap);
    if (run.samples == 0) {
      add_label(drawing_, style, row, "not timed: " + run.untimed, font_, theme.error);
      return;
    }
    const Rect rate = row.cut_right(rate_width_);
    if (run.bytes != 0)
      add_label(drawing_, style, rate, results::bandwidth_text(run.gb_per_s()), font_, theme.muted,
                Align::right);
    row.cut_left(track_.width);
    add_label(drawing_, style, row, duration_text(run.median_ms), bold(), theme.text, Align::right);

    const Rect track = Rect{track_.x, row.y, track_.width, row.height}.inset(0, row.height * 0.18F);
    const auto x_of = [&](double milliseconds) {
      return x_at(input_.chart.by_bandwidth ? run.gb_per_s() * run.median_ms / milliseconds : milliseconds);
    };
    const Colour gpu_colour = &run == best_ ? theme.accent : mix(theme.panel, theme.accent, 0.55F);
    const Rect bar{track.x, track.y, std::max(x_of(run.median_ms) - track.x, 2.0F), track.height};
    drawing_.add(Box{bar, run.on_cpu ? theme.bar : gpu_colour, {}, 2});
    const float y = track.centre().y;
    drawing_.add(Line{{x_of(run.lower_quartile_ms), y}, {x_of(run.upper_quartile_ms), y}, {theme.text, 2}});
  }

  // `words` lies above the rows.
  void add_limits(Rect words, float bottom) const {
    const Style& style = input_.style;
    const auto add_limit = [&](const char* name, double gb_per_s, Dash dash, bool words_lead) {
      if (gb_per_s <= 0) return;
      const float x = x_at(gb_per_s);
      drawing_.add(Line{{x, words.y + 2}, {x, bottom}, {style.theme.muted, 1, dash}});
      const Rect room = words_lead ? Rect{words.x, words.y, x - words.x - 5, words.height}
                                   : Rect{x + 5, words.y, words.right() - x - 5, words.height};
      add_label(drawing_, style, room, fmt::format("{} {}", name, results::bandwidth_text(gb_per_s)),
                font::note, style.theme.muted, words_lead ? Align::right : Align::left);
    };
    add_limit("measured copy", input_.timing.copy_gb_per_s, Dash::dashed, true);
    add_limit("nominal", input_.timing.nominal_gb_per_s, Dash::solid, false);
  }

 private:
  [[nodiscard]] Font bold() const { return {Face::bold, font_.size}; }

  [[nodiscard]] float x_at(double value) const {
    return track_.x + (value > 0 ? track_.width * static_cast<float>(std::min(value / longest_, 1.0)) : 0);
  }

  Drawing& drawing_;
  const ChartInput& input_;
  Font font_;
  float label_width_ = 0;
  float rate_width_ = 0;
  double longest_ = 0;
  const TimedRun* best_ = nullptr;
  Rect track_;
};

}  // namespace

void add_chart_bars(Drawing& drawing, const ChartInput& input, Rect room, std::span<const TimedRun> runs) {
  const bool has_limits = input.chart.by_bandwidth && !input.timing.device.empty();
  const Rect limits = room.cut_top(has_limits ? 19 : 0);
  Rect footer;
  if (least_bar_pitch * runs.size() > room.height) footer = room.cut_bottom(pager_height);
  if (room.height < least_bar_pitch || runs.empty()) return;
  const Page page = choose_page(input.selection, "bars of " + input.chart.name, runs.size(),
                                static_cast<std::uint64_t>(room.height / least_bar_pitch), 0);
  const float pitch = page.count > 1 ? least_bar_pitch : std::min(room.height / runs.size(), most_bar_pitch);
  const Bars bars(drawing, input, runs, room, pitch);
  for (std::uint64_t k = page.first; k < page.end; ++k) bars.add(room.cut_top(pitch), runs[k]);
  if (has_limits) bars.add_limits(limits, room.y);
  add_pager(drawing, input.style, footer, page.counted_from_one(), "bars");
}

double highest_bandwidth(const Timing& timing, std::span<const TimedRun> runs) {
  double highest = std::max({timing.copy_gb_per_s, timing.nominal_gb_per_s, 1e-3});
  for (const TimedRun& run : runs) highest = std::max(highest, run.gb_per_s());
  return highest;
}

double round_step(double range, int most) {
  const double power = std::pow(10, std::floor(std::log10(range / most)));
  for (const double factor : {1, 2, 5}) {
    if (power * factor * most >= range) return power * factor;
  }
  return power * 10;
}

std::string run_tooltip(const Timing& timing, const TimedRun& run) {
  const std::string text =
      fmt::format("{}{}\n{}\n", run.label, run.source.empty() ? "" : " (" + run.source + ")", run.size);
  if (run.samples == 0) return text + "not timed: " + run.untimed;
  return text + fmt::format("median of {}: {}{}\nmiddle half {} to {}\n{} on {}",
                            replay::count_of(run.samples, "run"), duration_text(run.median_ms),
                            run.bytes != 0 ? ", " + results::bandwidth_text(run.gb_per_s()) : "",
                            duration_text(run.lower_quartile_ms), duration_text(run.upper_quartile_ms),
                            timing.recorded && !run.on_cpu ? "recorded" : "measured",
                            run.on_cpu ? timing.cpu : timing.device);
}

}  // namespace warpwalk::diagrams
