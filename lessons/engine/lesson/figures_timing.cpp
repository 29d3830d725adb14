// The functions about measured times.
#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/error.hpp"
#include "lessons/engine/lesson/figures.hpp"
#include "messages/lessons.hpp"

namespace warpwalk::lesson {
namespace {

const results::Timing& timing_in(const FigureScope& scope) {
  if (!scope.here.has_input) throw InputError(msg::page_has_nothing_to_time());
  if (scope.timing == nullptr) throw RunPending{};
  return *scope.timing;
}

const results::TimedRun& timed_run(const FigureScope& scope, Arguments given) {
  const results::Timing& timing = timing_in(scope);
  const auto chart = std::ranges::find(timing.charts, scope.chart, &results::Chart::name);
  if (!timing.charts.empty() && chart == timing.charts.end())
    throw InputError(msg::no_chart_named(scope.chart));
  const std::string axis = chart != timing.charts.end() ? chart->axis : "";
  if (axis.empty() != (given.size() == 1)) throw InputError(msg::wrong_sweep_value(axis));
  const std::string& label = given[0].text();
  std::vector<std::string> labels;
  for (const results::TimedRun& run : timing.runs) {
    if (run.chart != scope.chart) continue;
    if (std::ranges::count(labels, run.label) == 0) labels.push_back(run.label);
    if (run.label != label || (!axis.empty() && run.parameter(axis) != given[1].integer())) continue;
    if (run.samples == 0) throw InputError(msg::run_not_timed(label, run.untimed));
    return run;
  }
  if (std::ranges::count(labels, label) != 0)
    throw InputError(msg::no_run_at(label, axis, given[1].integer()));
  throw InputError(msg::no_such_label(label, labels));
}

// Further digits of a measurement would only be noise in a sentence.
Figure measured_figure(double value) {
  Figure figure = Figure::real(value);
  figure.words = value >= 99.95 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
  return figure;
}

template <typename Member>
FigureFunction of_a_timed_run(Member member) {
  return {1, 2, [member](const FigureScope& scope, Arguments given) {
            return measured_figure(std::invoke(member, timed_run(scope, given)));
          }};
}

FigureFunction of_the_card(double results::Timing::* member) {
  return {0, 0, [member](const FigureScope& scope, Arguments) {
            return measured_figure(timing_in(scope).*member);
          }};
}

}  // namespace

FigureFunctions timing_functions() {
  return {
      {"ms", of_a_timed_run(&results::TimedRun::median_ms)},
      {"gbps", of_a_timed_run(&results::TimedRun::gb_per_s)},
      {"timed_on",
       {0, 0, [](const FigureScope& scope, Arguments) { return Figure::of_text(timing_in(scope).device); }}},
      {"copy_gbps", of_the_card(&results::Timing::copy_gb_per_s)},
      {"nominal_gbps", of_the_card(&results::Timing::nominal_gb_per_s)},
  };
}

}  // namespace warpwalk::lesson
