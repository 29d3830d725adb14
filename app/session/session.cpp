#include "app/session/session.hpp"

#include <fmt/format.h>

#include "app/session/fixes/fix_search.hpp"
#include "app/session/guess_check.hpp"
#include "app/session/reference_check.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/card_choice.hpp"
#include "kernels/launch/estimating.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/launch/outliner.hpp"
#include "kernels/timing/results/estimate_file.hpp"
#include "messages/commands.hpp"
#include "messages/estimating.hpp"
#include "messages/launch.hpp"
#include "messages/sessions.hpp"
#include "visualizer/findings/memory_check.hpp"
#include "visualizer/replay/host_caption.hpp"

namespace warpwalk::session {
namespace {

template <typename Function>
Function offered(Function service) {
  if (!service) throw results::TimingUnavailable(msg::needs_installation());
  return service;
}

std::string first_error(const Trace& trace) {
  for (const findings::Finding& finding : findings::analyse(replay::Replay(trace)).findings) {
    if (finding.severity() == findings::Severity::error)
      return fmt::format("{} on line {}", to_string(finding.kind), finding.places.front().line);
  }
  return "";
}

spec::Description file_description(const spec::Request& request) {
  return {std::filesystem::path(request.input).filename().string()};
}

// Less what only a whole program takes.
spec::Request kernel_alone(spec::Request request) {
  request.more_sources.clear();
  request.program_arguments.clear();
  request.time_limit_s = 0;
  request.estimating = spec::Estimating::no;
  return request;
}

bool has_main(const spec::Request& request, const Files& files) {
  spec::Request whole = kernel_alone(request);
  whole.launch = {};
  whole.more_sources = request.more_sources;
  return launch::input_kind(whole, files) == launch::InputKind::program;
}

// Sliders choose what to draw, which is too small to be worth timing.
void leave_sliders_out(spec::Request& request, const Files& files) {
  if (catalog::suite_named(request.input, files) != nullptr ||
      (launch::input_kind(request, files) != launch::InputKind::program &&
       !launch::recipe_for(request, files).timed.empty()))
    request.settings.clear();
}

results::Estimate saved_estimate(const spec::Request& request, const Files& files) {
  const std::string stored = launch::saved_trace(request, files).estimate;
  if (stored.empty()) throw InputError(request.input, 0, msg::trace_has_no_estimate());
  results::Estimate estimate = results::decode_estimate(stored, request.input);
  const std::string wanted = words::lower_case(std::filesystem::path(request.card).stem().string());
  if (!wanted.empty() && wanted != words::lower_case(estimate.card.name))
    throw InputError(request.input, 0, msg::trace_is_of_other_card(estimate.card.name));
  return estimate;
}

}  // namespace

results::TimingPolicy timing_policy(bool forced) {
  return {[forced](const Trace& trace) {
            if (!forced) findings::refuse_if_short_of_memory(trace);
            return first_error(trace);
          },
          forced};
}

void refuse_build_flags_of_suite(const spec::Request& request) {
  if (has_build_flags(request)) throw InputError(msg::suite_takes_no_flags());
}

Trace Session::trace(const spec::Request& request, launch::Remarks& remarks,
                     const run::ProgressListener& on_progress) {
  const launch::InputKind kind = launch::input_kind(request, files());
  const bool estimates = request.estimating != spec::Estimating::no && kind != launch::InputKind::trace;
  const spec::Request complete = estimates ? with_chosen_card(request, remarks) : request;
  Trace traced = runner_.trace(complete, remarks, on_progress);
  if (kind == launch::InputKind::kernel) settle_expectations(request, runner_, traced, remarks);
  if (kind == launch::InputKind::program) findings::refuse_if_short_of_memory(traced);
  if (kind == launch::InputKind::kernel && estimates) keep_estimate(complete, traced, remarks);
  return traced;
}

// A mistyped card is refused before anything runs.
spec::Request Session::with_chosen_card(spec::Request request, launch::Remarks& remarks) {
  request.card = choose_card(request, runner_, remarks);
  estimate::load_card(request.card, files());
  return request;
}

void Session::keep_estimate(const spec::Request& request, Trace& trace, launch::Remarks& remarks) {
  try {
    if (std::ranges::any_of(trace.launches, &Launch::stopped))
      throw InputError(msg::stopped_run_not_estimated());
    trace.estimate = encode_estimate(estimate(request, remarks));
  } catch (const InputError& error) {
    remarks.notice(msg::estimate_left_out(error.message()));
  }
}

results::Estimate Session::estimate(const spec::Request& request, launch::Remarks& remarks,
                                    const run::ProgressListener& on_progress) {
  const launch::InputKind kind = launch::input_kind(request, files());
  if (kind == launch::InputKind::trace) return saved_estimate(request, files());
  spec::Request complete = with_chosen_card(request, remarks);
  if (kind == launch::InputKind::kernel) {
    const spec::Recipe recipe = launch::recipe_for(request, files());
    return estimate_shapes(recipe, launch::timed_shapes(recipe, request.settings),
                           estimate::load_card(complete.card, files()), runner_.planner(), remarks);
  }
  complete.estimating = spec::Estimating::only;
  const Trace traced = runner_.trace(complete, remarks, on_progress);
  if (const Ending& ending = traced.host.value().ending;
      ending.kind != EndingKind::exited || ending.code != 0)
    remarks.notice(Message(replay::ending_text(traced)));
  for (const std::string& notice : traced.notices) remarks.notice(Message(notice));
  if (!traced.estimate.empty()) return results::decode_estimate(traced.estimate, request.input);
  throw InputError(request.input, 0, msg::program_has_no_estimate());
}

bool Session::has_card_in_use(const spec::Request& request) {
  if (launch::is_trace_file(request.input)) return false;
  const std::string gpu = gpu_in_use(request, runner_);
  launch::Remarks already_made;
  return !gpu.empty() &&
         estimate::load_card(choose_card(request, runner_, already_made), files()).device == gpu;
}

std::optional<run::OrderSearch> Session::try_orders(const spec::Request& request, const Trace& trace) {
  if (launch::input_kind(request, files()) != launch::InputKind::kernel) return std::nullopt;
  return runner_.try_other_orders(request, trace);
}

fixes::TestedFixes Session::test_fixes(const spec::Request& request, const Trace& trace,
                                       const findings::Findings& findings) const {
  return fixes::test_fixes(services_.platform, request, trace, fixes::racy_launches(findings));
}

results::TimingOutcome Session::time(const spec::Request& request, results::TimingOptions options,
                                     launch::Remarks& remarks) {
  const results::TimingPolicy admits = timing_policy(options.forced);
  // An edited kernel is timed by itself.
  if (const catalog::SuiteEntry* suite = catalog::suite_named(request.input, files());
      suite != nullptr && !request.source_text) {
    refuse_build_flags_of_suite(request);
    const results::SuiteRequest wanted{request.settings, options.charts, options.file,
                                       request.device,   admits,         std::move(options.on_stage)};
    return {offered(services_.time_suite)(*suite, wanted, remarks)};
  }
  if (launch::input_kind(request, files()) == launch::InputKind::program)
    return offered(services_.time_program)(request, runner_, remarks, admits, options.on_progress);
  return offered(services_.time_kernel)(launch::recipe_for(request, files()), request, runner_, remarks,
                                        admits);
}

grading::GradeOptions Session::with_library(const exercise::Exercise& exercise,
                                            grading::GradeOptions options) const {
  if (exercise.library) options.library = offered(services_.find_library)(exercise);
  return options;
}

grading::Expected Session::expected(const exercise::Exercise& exercise,
                                    const grading::GradeOptions& options) {
  return expected_results(exercise, runner_, with_library(exercise, options));
}

grading::Expected Session::solve(const exercise::Exercise& exercise, const std::filesystem::path& solution,
                                 const grading::GradeOptions& options) {
  return grading::solve(exercise, solution, runner_, options);
}

grading::GradeResult Session::grade(const exercise::Exercise& exercise, const grading::Expected& expected,
                                    const SourceFile& answer, const grading::GradeOptions& options) {
  if (services_.grade_apart) return services_.grade_apart(exercise, expected, answer, options);
  return grading::grade(exercise, expected, answer, runner_, with_library(exercise, options));
}

void Session::try_exercise(const exercise::Exercise& exercise, const grading::GradeOptions& options) {
  // The starter is the lecturer's own, and needs no sandbox.
  const SourceFile starter{exercise.starter, files().text(exercise.starter)};
  const grading::GradeOptions complete = with_library(exercise, options);
  if (grading::grade(exercise, expected_results(exercise, runner_, complete), starter, runner_, complete)
          .verdict.passed())
    throw InputError(starter.name, 0, msg::starter_passes());
}

JobResult Session::run(Job job, const std::function<void(const JobProgress&)>& report) {
  if (std::optional<JobResult> opened = open_saved_trace(job, files())) return std::move(*opened);
  JobResult result;
  try {
    carry_out(job, result, report);
  } catch (const InputError& error) {
    result.errors = error.diagnostics();
  } catch (const std::bad_alloc&) {
    result.errors = {{"", 0, msg::run_out_of_memory()}};
  } catch (const std::length_error&) {  // What a vector throws instead where size_t has 32 bits.
    result.errors = {{"", 0, msg::run_out_of_memory()}};
  }
  return result;
}

void Session::carry_out(Job& job, JobResult& result, const std::function<void(const JobProgress&)>& report) {
  spec::Request& request = job.request;
  if (job.task == Task::grade) {
    const exercise::Exercise exercise = exercise::find_exercise(request.input, files());
    const grading::GradeOptions options{.may_run_host_code = job.may_run_host_code,
                                        .time_limit_s = grading::usual_grading_seconds};
    const SourceFile answer{exercise.name + exercise.starter.extension().string(),
                            request.source_text.value_or("")};
    grading::GradeResult graded = grade(exercise, expected(exercise, options), answer, options);
    result = {.trace = graded.failing_run, .report = std::move(graded.report), .verdict = graded.verdict};
    return;
  }
  if (job.describes_input) describe(job, result, report);
  const auto tell = [&](const run::ProgramProgress& progress) { report({progress.text(), true}); };
  if (job.task == Task::trace) {
    auto traced = std::make_shared<const Trace>(trace(request, result.remarks, tell));
    if (!result.input.is_whole && !result.input.outline.origin.empty()) {
      findings::Report analysed = findings::analyse(replay::Replay(traced), {.keeps_flow = false});
      refuse_faulty_guess(request, result.input.outline, analysed.findings, runner_);
      drop_warnings_of_guess(result.input.outline, analysed.findings);
      result.report = std::move(analysed);
    }
    result.trace = std::move(traced);
  } else if (job.task == Task::try_orders) {
    if (launch::input_kind(request, files()) != launch::InputKind::kernel)
      throw InputError(msg::only_kernels_reorder());
    request.device = devices::DeviceChoice::cpu;
    result.orders = try_orders(request, runner_.trace(request, result.remarks));
  } else if (job.task == Task::test_fixes) {
    if (job.trace)
      result.fixes = fixes::test_fixes(services_.platform, request, *job.trace, job.racy_launches);
  } else if (job.task == Task::estimate) {
    if (job.describes_input) leave_sliders_out(request, files());
    result.estimate = std::make_shared<const results::Estimate>(estimate(request, result.remarks, tell));
  } else {
    time_job(job, result, report);
  }
}

void Session::describe(Job& job, JobResult& result, const std::function<void(const JobProgress&)>& report) {
  spec::Request& request = job.request;
  InputSummary& input = result.input;
  const bool is_unlaunched = !request.launch.is_given();
  const bool runs_programs = services_.platform.runs_programs();
  input.draft_left_out = runs_programs && job.is_unasked_draft && is_unlaunched && has_main(request, files());
  if (input.draft_left_out) request.source_text.reset();
  input.has_main = runs_programs && has_main(request, files());
  input.is_whole = input.has_main && is_unlaunched;
  if (input.is_whole) {
    input.description = file_description(request);
    report({"Building and running the program…"});
    try {
      launch::Remarks of_another_run;
      outline_input(kernel_alone(request), services_.platform, input.outline, of_another_run);
    } catch (const InputError&) {
      // The launch form then offers no kernel. If the program is at fault, its own build says how.
      input.outline.kernels.clear();
    }
    return;
  }

  request = kernel_alone(request);
  const spec::Description description = launch::recipe_for(request, files()).description;
  input.description = description;
  if (const catalog::SuiteEntry* suite = catalog::suite_named(request.input, files()))
    input.description = {suite->title, suite->text, "timing", description.settings};
  // The defaults first, so that sliders can still be shown if a value is refused.
  input.values = choose_values(description, {});
  input.values = choose_values(description, request.settings);
  outline_input(request, services_.platform, input.outline, result.remarks);
  request.launch = input.outline.launch;
}

void Session::time_job(Job& job, JobResult& result, const std::function<void(const JobProgress&)>& report) {
  spec::Request& request = job.request;
  request.launch.expected = {};  // The traced run has been held to them.
  const auto uses_gpu = [&] { return runner_.device(request.device).device->info().kind == DeviceKind::gpu; };
  if (job.task == Task::time_on_gpu && !uses_gpu()) throw InputError(msg::no_gpu_in_use());
  leave_sliders_out(request, files());

  const auto on_stage = [&](const std::string& stage, const std::string& detail) {
    report({detail.empty() ? stage : stage + ": " + detail});
  };
  const results::TimingOutcome outcome =
      time(request, {.charts = job.charts, .on_stage = on_stage}, result.remarks);
  result.timing = outcome.timing;
  if (!outcome.faulty) return;
  result.errors = {{"", 0, outcome.refusal}};
  for (const findings::Finding& finding : findings::analyse(replay::Replay(*outcome.faulty)).findings) {
    if (finding.severity() != findings::Severity::error) continue;
    const Place& place = finding.places.front();
    result.errors.push_back(
        {outcome.faulty->files.at(place.file).name, static_cast<int>(place.line), finding.what});
  }
}

std::optional<JobResult> open_saved_trace(const Job& job, const Files& files) {
  if (!launch::is_trace_file(job.request.input)) return std::nullopt;
  JobResult result;
  try {
    if (job.task == Task::estimate) {
      result.estimate = std::make_shared<const results::Estimate>(saved_estimate(job.request, files));
      return result;
    }
    if (job.task != Task::trace) throw InputError(msg::trace_not_rerun_in_window());
    result.input.description = file_description(job.request);
    result.trace = std::make_shared<const Trace>(launch::saved_trace(job.request, files));
  } catch (const InputError& error) {
    result.errors = error.diagnostics();
  } catch (const std::bad_alloc&) {
    result.errors = {{"", 0, msg::run_out_of_memory()}};
  }
  return result;
}

}  // namespace warpwalk::session
