#include "kernels/portability/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "kernels/devices/gpu/gpu_info.hpp"
#include "kernels/portability/installation.hpp"
#include "kernels/system/bounded_run.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/temporary_folder.hpp"
#include "kernels/timing/results/figures.hpp"
#include "kernels/timing/sampling.hpp"
#include "kernels/timing/shapes.hpp"
#include "kernels/timing/suite.hpp"
#include "messages/commands.hpp"

namespace warpwalk::portability {
namespace {

using results::Chart;

constexpr int starts_of_each = 3;
constexpr std::uint32_t limit_of_a_start_s = 120;

std::vector<Chart> example_charts() {
  return {{"triad", "The stream triad", "c = a + s * b, in doubles."},
          {"sum", "The sum in two passes", "0 + 1 + 2 + ..., in doubles, by trees 256 wide."}};
}

std::filesystem::path source_of(Model model, const Chart& chart) {
  const char* ending = model == Model::cuda ? ".cu" : ".cpp";
  return examples_folder() / to_string(model) / (chart.name + (model == Model::hip ? ".hip" : ending));
}

void check_names(const std::string& flag, const std::vector<std::string>& typed,
                 const std::vector<std::string>& known) {
  for (const std::string& name : typed) {
    if (std::ranges::count(known, name) == 0)
      spec::InputValue{flag, name}.fail(msg::not_in_portability(flag.substr(2), name, known));
  }
}

bool is_chosen(const std::vector<std::string>& typed, std::string_view name) {
  return typed.empty() || std::ranges::count(typed, name) != 0;
}

// Kokkos and RAJA name only their back end.
std::string hardware_of(const std::string& device) {
  if (device == "Serial") return "one core of " + timing::cpu_name();
  if (device == "OpenMP" || device == "Threads") return fmt::format("{}, by {}", timing::cpu_name(), device);
  const std::optional<gpu::GpuInfo> gpu = device == "Cuda" ? gpu::find_gpu().gpu : std::nullopt;
  return gpu ? gpu->name : device;
}

ModelRun untimed_run(Model model, std::string_view why, std::string_view advice) {
  return {.model = model, .run = {.untimed = std::string(why)}, .advice = std::string(words::trim(advice))};
}

ModelRun measure_example(Model model, const std::filesystem::path& program, std::int64_t n) {
  std::vector<double> samples;
  system::BoundedRun ran;
  system::Spawn start =
      system::command_in(examples_folder() / to_string(model), {program, std::to_string(n)});
  start.variables = gpu::find_gpu().gpu.value_or(gpu::GpuInfo{}).variables;
  while (samples.size() < starts_of_each) {
    ran = run_bounded(start, {limit_of_a_start_s});
    const std::optional<spec::Number> ms = spec::parse_number(ran.line_after("ms: ").value_or(""));
    if (!ran.succeeded() || !ms) {
      return untimed_run(model, ms && !ran.ran_out_of_time ? timing::wrong_result : "does not run",
                         fmt::format("its {} {}\n{}", program.stem().string(), ran.ending(), ran.output));
    }
    samples.push_back(ms->real);
  }
  return {model, timing::summarise(samples), hardware_of(ran.line_after("device: ").value_or("")),
          ran.line_after("result: ").value_or("")};
}

// One for each chart.
std::vector<ModelRun> runs_of_model(Model model, const results::Timing& heading,
                                    const PortabilityRequest& request) {
  const auto all_untimed = [&](std::string_view why, std::string_view advice) {
    return std::vector(heading.charts.size(), untimed_run(model, why, advice));
  };
  Installation installation;
  try {
    installation = find_installation(model);
  } catch (const InputError& error) {
    if (!request.models.empty())
      spec::InputValue{"--model", std::string(to_string(model))}.fail(error.message());
    return all_untimed(not_installed, error.what());
  }
  request.progress(fmt::format("Building and timing {}", title_of(model)));
  const auto sources = mapped<std::filesystem::path>(
      heading.charts, [&](const Chart& chart) { return source_of(model, chart); });
  const system::TemporaryFolder folder;
  const programs::ToolResult built = build_programs(installation, sources, folder.path());
  if (!built.succeeded) return all_untimed("does not build", "it does not build\n" + built.output);
  return mapped<ModelRun>(heading.charts, [&](const Chart& chart) {
    return measure_example(model, folder.path() / chart.name, heading.settings.at("n"));
  });
}

void label_example(ModelRun& one, const Chart& chart, std::int64_t n) {
  one.run.label = title_of(one.model);
  one.run.size = "n = " + results::size_text(n);
  one.run.parameters = {{"n", n}};
  one.run.chart = chart.name;
  one.run.source = source_of(one.model, chart).lexically_relative(examples_folder());
  one.run.bytes = static_cast<std::uint64_t>(n) * sizeof(double) * (chart.name == "triad" ? 3 : 1);
}

}  // namespace

std::vector<spec::Setting> portability_settings() {
  constexpr std::int64_t most = 1 << 27;  // As the examples have it.
  return {{.name = "n",
           .label = "elements",
           .default_value = 1 << 24,
           .minimum = 1,
           .maximum = most,
           .limit = most}};
}

std::vector<std::string> portability_charts() { return mapped<std::string>(example_charts(), &Chart::name); }

Portability compare_models(const PortabilityRequest& request) {
  const auto model_names = mapped<std::string>(all_models, [](Model model) { return to_string(model); });
  check_names("--model", request.models, model_names);
  check_names("--chart", request.charts, portability_charts());
  Portability all{{.input = catalog::portability_suite().input(),
                   .date = timing::today(),
                   .charts = example_charts(),
                   .cpu = timing::cpu_name(),
                   .settings = spec::choose_values({.settings = portability_settings()}, request.settings)}};
  results::Timing& heading = all.heading;
  std::erase_if(heading.charts, [&](const Chart& chart) { return !is_chosen(request.charts, chart.name); });
  std::string texts;
  for (const Model model : all_models) {
    if (!is_chosen(request.models, to_string(model))) continue;
    std::vector<ModelRun> runs = runs_of_model(model, heading, request);
    for (std::size_t k = 0; k < runs.size(); ++k) {
      label_example(runs[k], heading.charts[k], heading.settings.at("n"));
      texts += heading.sources[runs[k].run.source] =
          timing::text_hash(system::read_file(source_of(model, heading.charts[k])));
      all.runs.push_back(std::move(runs[k]));
    }
  }
  heading.source_hash = timing::text_hash(texts + std::to_string(heading.settings.at("n")));
  return all;
}

}  // namespace warpwalk::portability
