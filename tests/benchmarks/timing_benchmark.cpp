// Holds the tuned kernels to their targets, each as a ratio within this one run. It needs a GPU with 8 GB.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "kernels/system/disk.hpp"
#include "kernels/timing/results/figures.hpp"
#include "kernels/timing/suite.hpp"

namespace warpwalk::tests {
namespace {

results::Timing measured(const std::string& suite, const spec::NamedValues& settings,
                         const std::vector<std::string>& charts) {
  launch::Remarks remarks;
  results::Timing timing = timing::run_suite(*catalog::suite_named("suite:" + suite, system::disk()),
                                             {.settings = settings,
                                              .charts = charts,
                                              .device = devices::DeviceChoice::gpu,
                                              .fewest_samples = 9,
                                              .times_cpu_loops = false},
                                             remarks);
  for (const Message& sentence : remarks.notices) std::cerr << sentence.text() << '\n';
  return timing;
}

std::vector<results::TimedRun> runs_of(const results::Timing& timing, const results::Chart& chart,
                                       const std::string& label) {
  std::vector<results::TimedRun> runs = timing.runs_of(chart);
  std::erase_if(runs, [&](const results::TimedRun& run) { return run.label != label; });
  if (runs.empty() || std::ranges::count(runs, 0U, &results::TimedRun::samples) != 0)
    throw InputError(Message(fmt::format("{} was not timed in {}", label, chart.name)));
  return runs;
}

class Targets {
 public:
  void at_least(const std::string& what, double ratio, double target) {
    fmt::print("{:<52} {:6.3f}  target {:.2f}  {}\n", what, ratio, target,
               ratio >= target ? "holds" : "MISSED");
    all_hold_ = all_hold_ && ratio >= target;
  }

  void against(const std::string& suite, const std::vector<std::string>& charts, const std::string& rival,
               double target) {
    const results::Timing timing = measured(suite, {{"n", 1 << 28}}, charts);
    for (const results::Chart& chart : timing.charts) {
      const double ours = runs_of(timing, chart, "tuned").front().gb_per_s();
      at_least(fmt::format("{} {}, {} / {}", suite, chart.name, results::bandwidth_text(ours), rival),
               ours / runs_of(timing, chart, rival).front().gb_per_s(), target);
    }
  }

  void sums() {
    const results::Timing timing = measured("reduce", {{"n", 1 << 30}}, {"int-sizes", "float-sizes"});
    fmt::print("{}, {}: {} measured in a copy, {} nominal\n", timing.device, timing.date,
               results::bandwidth_text(timing.copy_gb_per_s),
               results::bandwidth_text(timing.nominal_gb_per_s));
    for (const results::Chart& chart : timing.charts) {
      const std::vector<results::TimedRun> ours = runs_of(timing, chart, "12 two totals");
      const std::vector<results::TimedRun> cub = runs_of(timing, chart, "CUB");
      std::vector<double> ratios;
      double logarithms = 0;
      for (std::size_t k = 0; k < ours.size(); ++k) {
        logarithms += std::log(ratios.emplace_back(cub[k].median_ms / ours[k].median_ms));
        fmt::print("  {} {}: {:8.1f} us, CUB {:8.1f} us, {:.3f}\n", chart.name,
                   results::size_text(*ours[k].parameter("n")), ours[k].median_ms * 1000,
                   cub[k].median_ms * 1000, ratios.back());
      }
      at_least("reduce " + chart.name + " / CUB, least", std::ranges::min(ratios), 1);
      at_least("reduce " + chart.name + " / CUB, geometric mean",
               std::exp(logarithms / static_cast<double>(ratios.size())), 1.2);
    }
  }

  void stream() {
    const results::Timing timing = measured("stream", {}, {});
    for (const results::Chart& chart : timing.charts) {
      const auto milliseconds = [&](const char* label) {
        return runs_of(timing, chart, label).front().median_ms;
      };
      const double slowest = std::max(
          {milliseconds("reads alone"), milliseconds("copies alone"), milliseconds("kernels alone")});
      at_least(fmt::format("stream {}, slowest stage / two slots", chart.name),
               slowest / milliseconds("two slots"), 1 / 1.1);
    }
  }

  [[nodiscard]] bool all_hold() const { return all_hold_; }

 private:
  bool all_hold_ = true;
};

}  // namespace
}  // namespace warpwalk::tests

int main(int count, char** arguments) {
  const std::vector<std::string> all{"reduce", "dot", "histogram", "triad", "stream"};
  const std::vector<std::string> suites =
      count > 1 ? std::vector<std::string>(arguments + 1, arguments + count) : all;
  if (!std::ranges::all_of(suites,
                           [&](const std::string& suite) { return std::ranges::count(all, suite) != 0; })) {
    fmt::print(stderr, "timing_benchmark [{}]...\n", fmt::join(all, " | "));
    return 2;
  }
  try {
    warpwalk::tests::Targets targets;
    for (const std::string& suite : suites) {
      if (suite == "reduce") targets.sums();
      if (suite == "dot") targets.against(suite, {"kernels"}, "CUB", 1);
      if (suite == "histogram") targets.against(suite, {"uniform", "skewed"}, "CUB", 1);
      if (suite == "triad") targets.against(suite, {"kernels"}, "a plain copy", 0.95);
      if (suite == "stream") targets.stream();
    }
    return targets.all_hold() ? 0 : 1;
  } catch (const warpwalk::InputError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
