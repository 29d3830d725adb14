#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "app/cli/commands.hpp"
#include "app/cli/reporting.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/timing/timer.hpp"
#include "kernels/timing/timing_json.hpp"

namespace warpwalk::cli {
namespace {

std::string duration_text(double milliseconds) {
  if (milliseconds < 1) return fmt::format("{:.1f} us", milliseconds * 1000);
  return milliseconds < 1000 ? fmt::format("{:.2f} ms", milliseconds)
                             : fmt::format("{:.2f} s", milliseconds / 1000);
}

std::string timing_text(const Timing& timing) {
  std::string text =
      fmt::format("{}: {} on {}, {}{}\n", timing.input, timing.recorded ? "recorded" : "measured",
                  timing.device, timing.date, timing.recorded ? " (not measured on this machine)" : "");
  std::size_t width = 0;
  for (const TimedRun& run : timing.runs) width = std::max(width, run.label.size());
  text +=
      fmt::format("{:<{}}  {:>10}  {:<23}  {:>4}  {}\n", "", width, "median", "middle half", "runs", "size");
  for (const TimedRun& run : timing.runs) {
    text += fmt::format("{:<{}}  {:>10}  {:<23}  {:>4}  {}\n", run.label, width, duration_text(run.median_ms),
                        duration_text(run.lower_quartile_ms) + " to " + duration_text(run.upper_quartile_ms),
                        run.samples, run.size);
  }
  return text;
}

}  // namespace

int run_time(const Request& request, bool json) {
  const TimingOutcome outcome = [&] {
    PrintedRemarks remarks;
    Runner runner;
    return time_input(recipe_for(request), request, runner, remarks);
  }();
  if (outcome.faulty) {
    print_findings(*outcome.faulty, std::cerr);
    std::cerr << outcome.refusal << '\n';
    return exit_error_finding;
  }
  std::cout << (json ? timing_to_json(*outcome.timing) : timing_text(*outcome.timing));
  return exit_clean;
}

}  // namespace warpwalk::cli
