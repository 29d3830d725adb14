
#include <algorithm>
#include <iostream>
#include <numeric>

#include "app/cli/commands.hpp"
#include "app/cli/focus.hpp"
#include "app/cli/reporting.hpp"
#include "kernels/base/language.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/timing/results/estimate_file.hpp"
#include "kernels/timing/suite.hpp"
#include "messages/commands.hpp"
#include "messages/estimating.hpp"
#include "messages/launch.hpp"
#include "visualizer/diagrams/estimate_words.hpp"
#include "visualizer/export/export.hpp"

namespace warpwalk::cli {
namespace {

std::optional<diagrams::Size> size_from(const std::string& text) {
  if (text.empty()) return std::nullopt;
  const spec::InputValue given{"--size", text};
  const std::size_t cross = text.find('x');
  const auto width = words::whole_number(text.substr(0, cross));
  const auto height = cross == std::string::npos ? std::nullopt : words::whole_number(text.substr(cross + 1));
  if (!width || !height) given.fail(msg::bad_picture_size());
  const diagrams::Size size{static_cast<float>(*width), static_cast<float>(*height)};
  given.blame([&] { exports::check_export_size(size); });
  return size;
}

diagrams::Theme theme_from(const std::string& name) {
  if (name != "light" && name != "dark") spec::InputValue{"--theme", name}.fail(msg::bad_theme());
  return name == "dark" ? diagrams::dark_theme() : diagrams::Theme{};
}

// None if the run is to choose.
std::optional<ViewKind> view_from(const spec::Request& request, std::string name) {
  if (name.empty() && launch::input_kind(request, system::disk()) == launch::InputKind::kernel &&
      !is_kernel_file(request.input))
    name = launch::recipe_for(request, system::disk()).description.view;
  if (name.empty()) return std::nullopt;
  const std::optional<ViewKind> view = view_named(name);
  if (!view) {
    spec::InputValue{"--view", name}.fail(
        msg::no_such_view(name, std::vector<Message>(view_names.begin(), view_names.end())));
  }
  return view;
}

// Steps count from 1, as in the window. Nothing has run at the first, so 0 means that too.
std::optional<std::uint32_t> step_from(const std::string& text, const diagrams::LoadedRun& run) {
  if (text.empty()) return std::nullopt;
  const std::uint32_t count = run.last_step() + 1;
  const std::optional<std::uint32_t> number = text == "last" ? count : words::whole_number(text);
  if (!number || *number > count) spec::InputValue{"--step", text}.fail(msg::no_such_step(count));
  return std::max(*number, 1U) - 1;
}

std::optional<std::uint32_t> call_from(const std::string& text, const Trace& trace) {
  if (text.empty()) return std::nullopt;
  const spec::InputValue given{"--call", text};
  if (!trace.host) given.fail(msg::only_programs_call());
  const std::size_t ending = trace.host->calls.size() + 1;
  const std::optional<std::uint32_t> number = words::whole_number(text);
  if (!number || *number < 1 || *number > ending) given.fail(msg::no_such_call(ending));
  return *number - 1;
}

// With none, the view has an estimate.
std::optional<results::Timing> timing_for(const spec::Request& request, const RenderOptions& options,
                                          session::Session& session, bool is_needed) {
  results::TimingOptions wanted;
  if (const catalog::SuiteEntry* suite = catalog::suite_named(request.input, system::disk()))
    wanted.charts = {options.chart.empty() ? timing::chart_names(*suite).front() : options.chart};
  try {
    results::TimingOutcome outcome = time_request(request, session, wanted);
    if (outcome.faulty) std::cerr << outcome.refusal.text() << '\n';
    return std::move(outcome.timing);
  } catch (const results::TimingUnavailable& error) {
    if (is_needed) std::cerr << error.what() << '\n';
    return std::nullopt;
  }
}

std::shared_ptr<const results::Estimate> estimate_for(const spec::Request& request, const Trace& trace,
                                                      session::Session& session) {
  if (!trace.host || launch::is_trace_file(request.input))
    return std::make_shared<const results::Estimate>(estimate_request(request, session));
  if (trace.estimate.empty()) throw InputError(request.input, 0, msg::program_has_no_estimate());
  return std::make_shared<const results::Estimate>(results::decode_estimate(trace.estimate, request.input));
}

bool is_slow_to_trace(const spec::Request& request, const results::RunEstimate& run) {
  constexpr double most_warp_instructions = 1e7;
  if (request.settings.empty() && diagrams::has_own_size(run)) return false;  // A small one is traced.
  double count = 0;
  for (const results::LaunchEstimate& launch : run.launches)
    count = std::accumulate(launch.total.instructions.begin(), launch.total.instructions.end(), count);
  return count > most_warp_instructions;
}

// A picture of an estimate needs no step, so a run with no launch will do.
int render_untraced(const exports::ExportRequest& wanted, const std::string& output) {
  Trace blank;
  blank.files = wanted.estimates.latest->runs.at(0).files;
  blank.host.emplace();
  export_run(diagrams::LoadedRun(std::make_shared<const Trace>(std::move(blank))), wanted, output);
  std::cerr << msg::estimated_but_not_traced().text() << '\n';
  return exit_clean;
}

std::uint64_t speed_part_from(const std::string& name) {
  const auto& names = diagrams::speed_part_names;
  const auto part = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (part == names.size())
    spec::InputValue{"--chart", name}.fail(
        msg::no_such_speed_chart(std::vector<Message>(names.begin(), names.end())));
  return part;
}

}  // namespace

int run_render(const spec::Request& typed, const RenderOptions& options) {
  const exports::ExportFormat format = exports::export_format(options.output);
  const bool is_still = format == exports::ExportFormat::png || format == exports::ExportFormat::svg;
  const catalog::SuiteEntry* suite = catalog::suite_named(typed.input, system::disk());
  spec::Request request = typed;
  if (suite != nullptr) request.input = suite->input();
  const std::optional<ViewKind> view =
      view_from(request, suite != nullptr && options.view.empty() ? "timing" : options.view);
  exports::ExportRequest wanted{.theme = theme_from(options.theme), .size = size_from(options.size)};
  const bool is_timed = view == ViewKind::timing;
  if (suite != nullptr && is_timed) {
    request = {.input = request.input, .device = devices::DeviceChoice::cpu};  // The flags are the suite's.
  } else if (!options.chart.empty() && view == ViewKind::speed) {
    wanted.selection.pages[diagrams::speed_part_key] = speed_part_from(options.chart);
  } else if (!options.chart.empty()) {
    spec::InputValue{"--chart", options.chart}.fail(msg::only_suites_chart());
  }
  const bool is_estimated = view && diagrams::shows_estimate(*view);
  const launch::InputKind kind = launch::input_kind(request, system::disk());
  // Host code never runs twice for an estimate.
  if ((is_estimated || is_timed) && kind == launch::InputKind::program)
    request.estimating = spec::Estimating::also;
  session::Session session(services::native_services());
  std::optional<results::Timing> timing;
  if (is_estimated && kind == launch::InputKind::kernel) {
    wanted.estimates.latest = std::make_shared<const results::Estimate>(estimate_request(request, session));
    if (view == ViewKind::speed && suite == nullptr) timing = timing_for(typed, options, session, false);
    wanted.timing = timing ? &*timing : nullptr;
    wanted.view = *view;
    if (is_still && options.step.empty() && is_slow_to_trace(request, wanted.estimates.latest->runs.at(0)))
      return render_untraced(wanted, options.output);
  }

  const auto trace = std::make_shared<const Trace>(trace_request(request, session));
  const Focus focus = choose_focus(*trace, options.focus);
  wanted.selection.block = focus.block;
  wanted.selection.thread = focus.thread;
  wanted.selection.call = call_from(options.call, *trace);
  const auto run = diagrams::load_run(trace, focus.block, wanted.abandoned);
  wanted.step = step_from(options.step, *run);
  if (wanted.selection.call && !wanted.step) wanted.step = run->last_step();
  wanted.view = view.value_or(diagrams::first_view(*trace));
  if (is_timed) timing = timing_for(typed, options, session, true);
  wanted.timing = timing ? &*timing : nullptr;
  try {
    if (!wanted.estimates.latest && (is_estimated || (is_timed && !timing)))
      wanted.estimates.latest = estimate_for(request, *trace, session);
  } catch (const InputError& error) {
    if (is_estimated) throw;
    std::cerr << error.what() << '\n';
  }

  const exports::ExportOutcome outcome = export_run(*run, wanted, options.output);
  if (!outcome.notice.empty()) std::cerr << outcome.notice << '\n';
  return print_errors_and_warnings(*trace, run->report);
}

}  // namespace warpwalk::cli
