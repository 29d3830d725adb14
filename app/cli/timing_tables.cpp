// A timing as text and as CSV.
#include <fmt/format.h>

#include <algorithm>

#include "app/cli/timing_tables.hpp"
#include "kernels/timing/results/figures.hpp"
#include "kernels/timing/shapes.hpp"

namespace warpwalk::cli {
namespace {

std::string bandwidth_columns(const results::Timing& timing, const results::Chart& chart,
                              const results::TimedRun& run) {
  const auto share_of = [&](double limit) {
    return run.on_cpu || limit <= 0 ? "" : fmt::format("{:.0f}%", 100 * run.gb_per_s() / limit);
  };
  std::string rate = fmt::format("  {:>7.1f}", run.gb_per_s());
  if (!chart.by_bandwidth) return rate;
  return fmt::format("{}  {:>7}  {:>10}", rate, share_of(timing.copy_gb_per_s),
                     share_of(timing.nominal_gb_per_s));
}

std::string table_text(const results::Timing& timing, const results::Chart& chart) {
  const std::vector<results::TimedRun> runs = timing.runs_of(chart);
  std::size_t width = 0;
  for (const results::TimedRun& run : runs) width = std::max(width, run.label.size());
  const bool has_bytes = std::ranges::any_of(runs, &results::TimedRun::bytes);
  std::string text =
      fmt::format("{:<{}}  {:>10}  {:<23}  {:>4}{}{}  {}\n", "", width, "median", "middle half", "runs",
                  has_bytes ? "     GB/s" : "", chart.by_bandwidth ? "  of copy  of nominal" : "", "size");
  for (const results::TimedRun& run : runs) {
    if (run.samples == 0) {
      text += fmt::format("{:<{}}  not timed: {}{}\n", run.label, width, run.untimed,
                          run.source.empty() ? "" : " (" + run.source + ")");
      continue;
    }
    text +=
        fmt::format("{:<{}}  {:>10}  {:<23}  {:>4}{}  {}\n", run.label, width, duration_text(run.median_ms),
                    duration_text(run.lower_quartile_ms) + " to " + duration_text(run.upper_quartile_ms),
                    run.samples, has_bytes ? bandwidth_columns(timing, chart, run) : "", run.size);
  }
  return text;
}

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

std::string duration_text(double milliseconds) {
  if (milliseconds < 1e-3) return fmt::format("{:.1f} ns", milliseconds * 1e6);
  if (milliseconds < 1) return fmt::format("{:.1f} us", milliseconds * 1000);
  return milliseconds < 1000 ? fmt::format("{:.2f} ms", milliseconds)
                             : fmt::format("{:.2f} s", milliseconds / 1000);
}

std::string timing_text(const results::Timing& timing) {
  if (timing.charts.empty()) {
    return fmt::format("{}: {} on {}, {}{}\n{}", timing.input, timing.recorded ? "recorded" : "measured",
                       timing.device, timing.date, timing.recorded ? " (not measured on this machine)" : "",
                       table_text(timing, {}));
  }
  std::string text = origin_text(timing) + "\n";
  if (!timing.device.empty()) {
    text += fmt::format("The card's memory: {} measured in a copy, {} nominal.\n",
                        results::bandwidth_text(timing.copy_gb_per_s),
                        results::bandwidth_text(timing.nominal_gb_per_s));
  }
  for (const results::Chart& chart : timing.charts)
    text += fmt::format("\n{} [{}]\n{}\n{}", chart.title, chart.name, chart.note, table_text(timing, chart));
  return text;
}

std::string timing_csv(const results::Timing& timing) {
  std::string text =
      "input,chart,label,source,size,device,recorded,date,samples,median_ms,lower_quartile_ms,upper_quartile_"
      "ms,"
      "fastest_ms,slowest_ms,gb_per_s,untimed\n";
  for (const results::TimedRun& run : timing.runs) {
    const bool is_live_beside_recorded = run.on_cpu && timing.recorded;
    for (const std::string& cell :
         {timing.input, run.chart, run.label, run.source, run.size, run.on_cpu ? timing.cpu : timing.device})
      text += csv_cell(cell) + ',';
    text += fmt::format("{},{},{},", timing.recorded && !run.on_cpu,
                        is_live_beside_recorded ? timing::today() : timing.date, run.samples);
    for (const double figure : {run.median_ms, run.lower_quartile_ms, run.upper_quartile_ms, run.fastest_ms,
                                run.slowest_ms, run.gb_per_s()})
      text += figure > 0 ? fmt::format("{:.6g},", figure) : ",";
    text += csv_cell(run.untimed) + '\n';
  }
  return text;
}

}  // namespace warpwalk::cli
