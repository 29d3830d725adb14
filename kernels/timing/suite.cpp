#include "kernels/timing/suite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "kernels/devices/gpu_unable.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/timing/shapes.hpp"
#include "kernels/timing/suites/definitions.hpp"
#include "messages/commands.hpp"
#include "messages/timing.hpp"

namespace warpwalk::timing {
namespace {

const SuiteDefinition& definition_of(const catalog::SuiteEntry& suite) {
  static const std::map<std::string, SuiteDefinition> all{{"add", add_suite()},
                                                          {"coalescing", coalescing_suite()},
                                                          {"banks", banks_suite()},
                                                          {"latency", latency_suite()},
                                                          {"reduce", reduce_suite()},
                                                          {"dot", dot_suite()},
                                                          {"histogram", histogram_suite()},
                                                          {"triad", triad_suite()},
                                                          {"stream", stream_suite()}};
  return all.at(suite.name);
}

std::vector<results::Chart> chosen_charts(const catalog::SuiteEntry& suite,
                                          const std::vector<std::string>& wanted) {
  std::vector<results::Chart> charts = definition_of(suite).charts;
  const std::vector<std::string> names = chart_names(suite);
  for (const std::string& name : wanted) {
    if (std::ranges::count(names, name) == 0)
      spec::InputValue{"--chart", name}.fail(msg::no_such_chart(suite.name, name, names));
  }
  if (!wanted.empty())
    std::erase_if(charts,
                  [&](const results::Chart& chart) { return std::ranges::count(wanted, chart.name) == 0; });
  return charts;
}

// Empty if one will be used.
Message why_no_gpu(devices::DeviceChoice choice) {
  if (choice == devices::DeviceChoice::cpu) return msg::cpu_asked_for();
  const gpu::GpuSearch search = gpu::find_gpu();
  if (!search.gpu && choice == devices::DeviceChoice::gpu)
    throw InputError(msg::gpu_refused_for_suite(search.problem));
  return search.problem;
}

void add_recording(results::Timing& timing, const catalog::SuiteEntry& suite,
                   const results::SuiteRequest& request, launch::Remarks& remarks) {
  const std::filesystem::path path =
      system::product_path("assets/timings") / "suites" / (suite.name + ".json");
  const std::optional<results::Timing> recording = read_recorded(path, remarks);
  if (!recording) return;
  if (recording->settings == timing.settings && request.file.empty()) {
    add_recorded_runs(timing, *recording);
  } else {
    remarks.notice(msg::no_recording_for_values());
  }
}

// `problem` is why no GPU is to be used, if none is.
results::Timing with_runs(results::Timing timing, const catalog::SuiteEntry& suite,
                          const results::SuiteRequest& request, const Message& problem,
                          launch::Remarks& remarks) {
  const SuiteDefinition& definition = definition_of(suite);
  std::optional<Bench> bench;
  if (problem.empty()) {
    timing.device = bench.emplace().driver().info().name;
    timing.copy_gb_per_s = bench->copy_gb_per_s();
    timing.nominal_gb_per_s = bench->nominal_gb_per_s();
  } else {
    remarks.notice(msg::no_gpu_timed(problem));
  }
  SuiteRun run(timing, request, bench ? &*bench : nullptr, definition.baseline, remarks);
  definition.run(run);
  if (!bench) add_recording(timing, suite, request, remarks);

  std::erase_if(timing.charts, [&](const results::Chart& chart) { return timing.runs_of(chart).empty(); });
  if (timing.charts.empty()) throw InputError(msg::chart_needs_gpu(problem));
  std::ranges::stable_sort(timing.runs, {}, [&](const results::TimedRun& one) {
    return std::ranges::find(timing.charts, one.chart, &results::Chart::name);
  });
  return timing;
}

}  // namespace

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return std::string(words::trim(line.substr(line.find(':') + 1)));
  }
  return "this processor";
}

const std::vector<spec::Setting>& suite_settings(const catalog::SuiteEntry& suite) {
  return definition_of(suite).settings;
}

std::vector<std::string> chart_names(const catalog::SuiteEntry& suite) {
  return mapped<std::string>(definition_of(suite).charts, &results::Chart::name);
}

std::map<std::string, std::string> suite_sources(const catalog::SuiteEntry& suite) {
  std::map<std::string, std::string> sources;
  for (const std::string& kernel : suite.kernels)
    sources[kernel] = source_hash(launch::recipe_for({kernel}, system::disk()), {});
  if (const std::string& baseline = definition_of(suite).baseline; !baseline.empty())
    sources[baseline] = text_hash(system::read_file(baseline_source(baseline)));
  return sources;
}

results::Timing run_suite(const catalog::SuiteEntry& suite, const results::SuiteRequest& request,
                          launch::Remarks& remarks) {
  const SuiteDefinition& definition = definition_of(suite);
  if (!request.file.empty() && !definition.reads_file)
    spec::InputValue{"--file", request.file}.fail(msg::only_stream_reads_file());
  if (!request.file.empty() && request.settings.contains("megabytes"))
    spec::InputValue{"--file", request.file}.fail(msg::file_read_whole());
  results::Timing timing{.input = suite.input(),
                         .date = today(),
                         .charts = chosen_charts(suite, request.charts),
                         .cpu = cpu_name(),
                         .settings = spec::choose_values({.settings = definition.settings}, request.settings),
                         .sources = suite_sources(suite)};
  timing.source_hash = text_hash(fmt::format("{}{}", timing.sources, timing.settings));

  const Message problem = why_no_gpu(request.device);
  try {
    return with_runs(timing, suite, request, problem, remarks);
  } catch (const devices::GpuUnable& unable) {
    if (request.device != devices::DeviceChoice::automatic) throw;
    return with_runs(timing, suite, request, unable.message(), remarks);
  }
}

void add_recorded_runs(results::Timing& live, const results::Timing& recording) {
  live.device = recording.device;
  live.date = recording.date;
  live.recorded = true;
  live.copy_gb_per_s = recording.copy_gb_per_s;
  live.nominal_gb_per_s = recording.nominal_gb_per_s;
  for (const results::TimedRun& run : recording.runs) {
    if (run.on_cpu || std::ranges::count(live.charts, run.chart, &results::Chart::name) == 0) continue;
    const auto then = recording.sources.find(run.source);
    const auto now = live.sources.find(run.source);
    const bool is_unchanged = then != recording.sources.end() && now != live.sources.end() && *then == *now;
    live.runs.push_back(run.source.empty() || is_unchanged
                            ? run
                            : results::TimedRun{.label = run.label,
                                                .size = run.size,
                                                .parameters = run.parameters,
                                                .chart = run.chart,
                                                .source = run.source,
                                                .untimed = "edited since it was recorded"});
  }
}

}  // namespace warpwalk::timing
