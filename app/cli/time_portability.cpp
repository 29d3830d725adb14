// `warpwalk time portability`. Its tables differ from other suites', since each row has its own device.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/timing_tables.hpp"
#include "app/session/session.hpp"
#include "kernels/portability/comparison.hpp"
#include "kernels/system/files.hpp"
#include "kernels/timing/results/figures.hpp"
#include "kernels/timing/results/timing_json.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {
namespace {

std::string model_row(const portability::ModelRun& one) {
  if (!one.run.untimed.empty()) return fmt::format("{:<6}  not timed: {}\n", one.run.label, one.run.untimed);
  return fmt::format("{:<6}  {:>10}  {:>7.1f}  {:>16}  {}\n", one.run.label, duration_text(one.run.median_ms),
                     one.run.gb_per_s(), one.result, one.device);
}

std::string models_text(const portability::Portability& all) {
  std::string text = fmt::format("Measured here on {}, with n = {}. Compare only rows of the same device.\n",
                                 all.heading.date, results::size_text(all.heading.settings.at("n")));
  for (const results::Chart& chart : all.heading.charts) {
    text += fmt::format("\n{} [{}]\n{}\n{:>18}  {:>7}  {:>16}  device\n", chart.title, chart.name, chart.note,
                        "median", "GB/s", "result");
    for (const portability::ModelRun& one : all.runs) {
      if (one.run.chart == chart.name) text += model_row(one);
    }
  }
  std::string advice;
  for (const portability::ModelRun& one : all.runs) {
    const std::string line = fmt::format("{}: {}\n", one.run.label, one.advice);
    if (!one.advice.empty() && !advice.ends_with(line)) advice += line;
  }
  return advice.empty() ? text : text + '\n' + advice;
}

std::string models_json(const portability::Portability& all) {
  results::Timing timing = all.heading;
  for (const portability::ModelRun& one : all.runs) timing.runs.push_back(one.run);
  auto json = nlohmann::ordered_json::parse(timing_to_json(timing));
  for (std::size_t k = 0; k < all.runs.size(); ++k) {
    const portability::ModelRun& one = all.runs[k];
    for (const auto& [key, value] :
         {std::pair{"device", one.device}, {"result", one.result}, {"advice", one.advice}}) {
      if (!value.empty()) json["runs"][k][key] = value;
    }
  }
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::string models_csv(const portability::Portability& all) {
  std::string text = timing_csv(all.heading);
  const std::size_t heading_size = text.size();
  for (const portability::ModelRun& one : all.runs) {
    results::Timing timing = all.heading;
    timing.device = one.device;
    timing.runs = {one.run};
    text += timing_csv(timing).substr(heading_size);
  }
  return text;
}

}  // namespace

int time_portability(const spec::Request& request, const TimeOptions& options) {
  session::refuse_build_flags_of_suite(request);
  if (request.device != devices::DeviceChoice::automatic) throw InputError(msg::models_pick_devices());
  if (!options.file.empty()) spec::InputValue{"--file", options.file}.fail(msg::only_stream_reads_file());
  const portability::Portability all =
      portability::compare_models({request.settings, options.charts, options.models,
                                   [](const std::string& stage) { std::cerr << stage << '\n'; }});
  std::cout << (options.json ? models_json(all) : models_text(all));
  if (!options.csv.empty()) system::write_file(options.csv, models_csv(all));
  return std::ranges::any_of(all.runs, &portability::ModelRun::failed) ? exit_error_finding : exit_clean;
}

}  // namespace warpwalk::cli
