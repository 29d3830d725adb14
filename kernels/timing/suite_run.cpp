#include "kernels/timing/suite_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "kernels/native/native_platform.hpp"
#include "kernels/timing/sampling.hpp"
#include "kernels/timing/shapes.hpp"
#include "messages/timing.hpp"

namespace warpwalk::timing {
namespace {

constexpr double warm_up_ms = 20;
constexpr double sampling_ms = 100;
// So that a suite ends within seconds, a slower run is made only once.
constexpr double longest_repeated_ms = 1000;

}  // namespace

bool SuiteRun::wants(const std::string& chart) const {
  return std::ranges::count(timing_.charts, chart, &results::Chart::name) != 0;
}

bool SuiteRun::begin(const std::string& chart) {
  if (!wants(chart)) return false;
  chart_ = chart;
  heading_ = fmt::format("Timing {} ({} of {})", chart, ++charts_begun_, timing_.charts.size());
  announce(heading_);
  return true;
}

results::TimedRun& SuiteRun::add(const Row& row, results::TimedRun run) {
  run.label = row.label;
  run.chart = chart_;
  run.source = row.source;
  run.bytes = row.bytes;
  for (const auto& [name, value] : row.parameters) add_parameter(run, name, value);
  return timing_.runs.emplace_back(std::move(run));
}

const std::string& SuiteRun::first_error_of(const std::string& kernel) {
  const auto [entry, is_new] = first_errors_.emplace(kernel, "");
  if (is_new && !kernel.empty() && kernel != baseline_name_) {
    launch::Remarks unheard;
    const Trace trace = launch::Runner(native::native_platform())
                            .trace({.input = kernel, .device = devices::DeviceChoice::cpu}, unheard);
    entry->second = request_.timing_policy.first_error(trace);
    if (std::ranges::any_of(trace.launches, &Launch::stopped)) {
      entry->second = "it may never end";
    } else if (request_.timing_policy.forced && !entry->second.empty()) {
      remarks_.notice(msg::suite_timed_by_force(kernel, entry->second));
      entry->second.clear();
    }
  }
  return entry->second;
}

results::TimedRun& SuiteRun::measure(const Row& row, const TimedWork& work) {
  request_.progress(heading_, row.label);
  if (const std::string& error = first_error_of(row.source); !error.empty()) return skip(row, error);
  work.poison();
  const double first = work.run();
  if (!work.is_right()) return skip(row, std::string(wrong_result));
  std::vector<double> samples{first};
  if (first <= longest_repeated_ms) {
    samples = take_samples(work.run, {warm_up_ms - first, request_.fewest_samples, sampling_ms});
    if (!work.is_right()) return skip(row, std::string(wrong_result));
  }
  for (double& sample : samples) sample /= row.repeats;
  return add(row, summarise(samples));
}

void SuiteRun::time_cpu(const Row& row, const std::function<void()>& loop) {
  if (!request_.times_cpu_loops) return loop();
  measure(row, {[&] { return host_milliseconds(loop); }, [] { return true; }}).on_cpu = true;
}

void SuiteRun::time_gpu(const Row& row, const std::function<void()>& queue, const ExpectedBytes& expected,
                        Cache cache, std::optional<DeviceSpan> poisoned) {
  measure(row, {[&] { return bench_->milliseconds(queue, cache); },
                [&] { return bench_->holds(expected.memory, expected.bytes); },
                [&] {
                  bench_->poison(expected.memory);
                  if (poisoned) bench_->poison(*poisoned);
                }});
}

void SuiteRun::time_kernel(const std::string& label, std::uint64_t bytes, const KernelCall& call,
                           const ExpectedBytes& expected) {
  const Workload workload = bench_->load(call);
  time_gpu({label, call.settings, bytes, call.kernel}, [&] { workload.clear_and_launch(); }, expected);
}

void SuiteRun::time_baseline(Row row, const std::string& function, DeviceSpan a, DeviceSpan b,
                             const ExpectedBytes& expected) {
  row.source = baseline_name_;
  if (!std::exchange(baseline_tried_, true)) {
    try {
      baseline_.emplace(baseline_name_, bench_->driver().info().architecture, [&] {
        announce("Building the CUB baseline with nvcc, which takes a while but is done once");
      });
    } catch (const InputError& error) {
      remarks_.notice(msg::baselines_left_out(error.message()));
    }
  }
  if (!baseline_) {
    skip(row, "could not be built");
    return;
  }
  const BaselineCall call{a.address, b.address, static_cast<int>(row.parameters.at("n")),
                          expected.memory.address};
  const Baseline::Function queue = baseline_->function(function);
  // As in CUB, a call with no scratch memory asks how much it needs.
  std::size_t size = 0;
  queue(0, size, call);
  const gpu::Memory scratch(bench_->driver(), std::max<std::size_t>(size, 1));
  time_gpu(row, [&] { queue(scratch.address(), size, call); }, expected);
}

}  // namespace warpwalk::timing
