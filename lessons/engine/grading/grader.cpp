#include "lessons/engine/grading/grader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "kernels/base/language.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "kernels/compiler/tokens.hpp"
#include "kernels/launch/estimating.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/run/launching.hpp"
#include "lessons/engine/grading/estimate_budget.hpp"
#include "messages/exercises.hpp"
#include "visualizer/findings/memory_check.hpp"
#include "visualizer/replay/host_caption.hpp"

namespace warpwalk::grading {
namespace {

constexpr std::size_t most_reasons = 5;

// An answer that leans on one order of threads meets another.
devices::Schedule schedule_for(std::size_t trial) {
  constexpr std::array kinds{devices::Schedule::Kind::forward, devices::Schedule::Kind::reverse,
                             devices::Schedule::Kind::seeded};
  return {kinds.at(trial % kinds.size()), trial};
}

// From its tokens, since a starter need not compile. Empty if there is none.
std::string first_kernel_in(const std::string& source) {
  const std::vector<compiler::Token> code = compiler::tokenise(source).code;
  const auto mark = std::ranges::find_if(code, [](const compiler::Token& token) {
    return token == "__global__" || token == "__kernel" || token == "kernel";
  });
  const auto name =
      std::adjacent_find(mark, code.end(), [](const compiler::Token& token, const compiler::Token& next) {
        return token.is_name() && !token.text.starts_with("__") && !token.text.starts_with("reqd_") &&
               next == "(";
      });
  return name == code.end() ? "" : std::string(name->text);
}

// Calls `run` with the exercise's recipe, in which the answer has taken the place of the source.
template <typename Run>
auto launch_answer(const exercise::Exercise& exercise, const SourceFile& answer, Run run) {
  const spec::Recipe& original = exercise.recipe.value();
  spec::Recipe recipe = original;
  recipe.source = recipe.source_name = answer.name;
  recipe.edited_source = answer.text;
  const auto is_unnamed = [](const spec::RecipeLaunch& launch) { return launch.kernel.text.empty(); };
  try {
    return run(recipe);
  } catch (const InputError&) {
    if (std::ranges::none_of(recipe.launches, is_unnamed)) throw;
  }
  // The launch file needed no name for its source's one kernel, but the answer may have added others.
  const std::string name = first_kernel_in(original.source_text());
  for (spec::RecipeLaunch& launch : recipe.launches) {
    if (is_unnamed(launch)) launch.kernel = {"kernel", name, exercise.launch_file.string()};
  }
  return run(recipe);
}

std::shared_ptr<const Trace> run_trial(const exercise::Exercise& exercise, std::size_t trial,
                                       const SourceFile& answer, launch::Runner& runner,
                                       const GradeOptions& options) {
  spec::Request request{answer.name};
  request.source_text = answer.text;
  request.device = options.device;
  if (options.device == devices::DeviceChoice::cpu) request.schedule = schedule_for(trial);
  request.step_limit = exercise.step_limit;
  request.record_budget = options.record_budget;
  request.counting = spec::Counting::as_written;
  launch::Remarks unheard;
  if (!exercise.recipe) {
    if (launch::input_kind(request, runner.files()) != launch::InputKind::program)
      throw InputError(msg::needs_whole_program());
    request.program_arguments = exercise.trials[trial].arguments;
    request.time_limit_s = options.time_limit_s;
    request.keeps_every_launch = true;  // The budget counts them all.
    return std::make_shared<Trace>(runner.trace(request, unheard));
  }
  return launch_answer(exercise, answer, [&](const spec::Recipe& recipe) {
    return std::make_shared<Trace>(runner.trace(recipe, exercise.trials[trial].values, request, unheard));
  });
}

bool is_fully_recorded(const Trace& trace) {
  const auto leaves_a_gap = [](const HostCall& call) {
    return call.calls_left_out_before != 0 ||
           (call.kind == HostCallKind::launch && call.launch == no_index && call.error.empty());
  };
  return trace.finished && std::ranges::all_of(trace.launches, is_recorded_whole) &&
         (!trace.host || std::ranges::none_of(trace.host->calls, leaves_a_gap));
}

// The reasons against one run.
class Judge {
 public:
  Judge(const exercise::Exercise& exercise, const exercise::Trial& trial, std::shared_ptr<const Trace> trace)
      : exercise_(exercise),
        trial_(trial),
        replay_(std::move(trace)),
        report_(findings::analyse(replay_, {.keeps_flow = false})) {}

  // A learner hears of bugs first, then of wrong results, and of cost only once the answer is right.
  std::vector<exercise::Reason> reasons(const RunResults& right) {
    add_findings(
        [](const findings::Finding& finding) { return finding.severity() == findings::Severity::error; });
    if (reasons_.empty()) check_completeness();
    if (reasons_.empty()) check_results(right);
    // The result can be right by luck, as when the largest element is not among those that are lost.
    if (reasons_.empty() && right.needs_all_input) add_findings(is_lost_input);
    if (reasons_.empty()) {
      check_budget();
      check_calls();
      add_findings([&](const findings::Finding& finding) {
        return std::ranges::count(exercise_.forbidden_findings, finding.kind) != 0;
      });
    }
    reasons_.resize(std::min(reasons_.size(), most_reasons));
    return reasons_;
  }

  [[nodiscard]] const findings::Report& report() const { return report_; }
  [[nodiscard]] bool loses_input() const { return std::ranges::any_of(report_.findings, is_lost_input); }

 private:
  static bool is_lost_input(const findings::Finding& finding) {
    return finding.kind == findings::FindingKind::lost_input;
  }
  static std::uint32_t line_at(Place place) { return place.file == 0 ? place.line : 0; }

  template <typename Test>
  void add_findings(Test counts) {
    for (const findings::Finding& finding : report_.findings) {
      if (!counts(finding)) continue;
      reasons_.push_back({"finding", std::string(to_string(finding.kind)),
                          finding.message() + " " + finding.fix_text(FrontEndKind::grader),
                          line_at(finding.places.front())});
      reasons_.back().finding = &finding - report_.findings.data();
      if (finding.has_step()) reasons_.back().step = finding.step;
    }
  }

  void check_completeness() {
    const Trace& trace = replay_.trace();
    const auto is_error = [](findings::FindingKind kind) {
      return severity_of(kind) == findings::Severity::error;
    };
    if (trace.host && trace.host->ending.kind == EndingKind::interrupted) {
      reasons_.push_back({"time-limit", "", "The program ran out of time. Look for a loop that never ends.",
                          line_at(trace.host->ending.place)});
    } else if (trace.host &&
               (trace.host->ending.kind != EndingKind::exited || trace.host->ending.code != 0)) {
      reasons_.push_back({"crash", "", replay::ending_text(trace) + " It should return 0 from main()."});
    } else if (!is_fully_recorded(trace) || std::ranges::any_of(report_.not_fully_checked, is_error)) {
      reasons_.push_back({"partly-recorded", "",
                          "This run does too much to be recorded whole, so a bug could go unseen. Look for "
                          "work that the task does not need."});
    }
  }

  void check_results(const RunResults& right) {
    reasons_ = compare_results(exercise_, replay_.trace(), right);
    if (reasons_.empty()) return;
    for (exercise::Reason& reason : reasons_) {
      if (!replay_.steps().empty()) reason.step = static_cast<std::uint32_t>(replay_.steps().size() - 1);
    }
    // These often tell why.
    add_findings([](const findings::Finding& finding) {
      return is_lost_input(finding) || finding.kind == findings::FindingKind::double_counted ||
             finding.kind == findings::FindingKind::integer_overflow;
    });
  }

  void check_budget() {
    const std::map<exercise::Measure, exercise::MeasuredCost> spent =
        exercise::measure_run(replay_.trace(), report_);
    for (const exercise::Limit& limit : trial_.budget) {
      const exercise::MeasuredCost& spending = spent.at(limit.measure);
      if (spending.amount <= limit.most) continue;
      reasons_.push_back({"budget", std::string(to_string(limit.measure)),
                          fmt::format("The result is right, but it costs too much. {}: {}, and the most "
                                      "allowed is {}.{}{}",
                                      meaning_of(limit.measure), spending.amount, limit.most,
                                      limit.advice.empty() ? "" : " ", limit.advice),
                          line_at(spending.place)});
      const std::vector<replay::Step>& steps = replay_.steps();
      const auto step = std::ranges::find(steps, spending.place, &replay::Step::place);
      if (step != steps.end()) reasons_.back().step = static_cast<std::uint32_t>(step - steps.begin());
    }
  }

  void check_calls() {
    const std::optional<HostLog>& host = replay_.trace().host;
    if (!host) return;
    for (const std::vector<std::string>& choices : exercise_.required_calls) {
      const auto serves = [&](const HostCall& call) {
        return call.error.empty() && std::ranges::count(choices, call.function) != 0;
      };
      if (std::ranges::any_of(host->calls, serves)) continue;
      reasons_.push_back(
          {"call", choices.front(),
           fmt::format("The task needs {}, which this program never calls.", words::listed(choices, "or"))});
    }
    for (const std::string& name : exercise_.forbidden_calls) {
      const auto call = std::ranges::find(host->calls, name, &HostCall::function);
      if (call == host->calls.end()) continue;
      reasons_.push_back(
          {"call", name, fmt::format("The task is to do without {}.", name), line_at(call->place)});
    }
  }

  const exercise::Exercise& exercise_;
  const exercise::Trial& trial_;
  replay::Replay replay_;
  findings::Report report_;
  std::vector<exercise::Reason> reasons_;
};

// From the source, since in a trace a HIP call is the CUDA call that it maps to.
std::vector<exercise::Reason> cuda_leftovers(const SourceFile& answer) {
  const compiler::Tokens tokens = compiler::tokenise(answer.text);
  std::vector<compiler::Token> all = tokens.code;
  for (const std::vector<compiler::Token>& directive : tokens.directives)
    all.insert(all.end(), directive.begin(), directive.end());
  std::ranges::stable_sort(all, {}, &compiler::Token::line);
  std::vector<exercise::Reason> reasons;
  for (const compiler::Token& token : all) {
    const std::string name(token.text);
    const bool is_header = name == "cuda_runtime" || name == "\"cuda_runtime.h\"";
    const bool is_cudas = name.starts_with("cuda") && std::isupper(static_cast<unsigned char>(name[4])) != 0;
    if ((!is_header && !is_cudas) || reasons.size() == most_reasons) continue;
    const std::string left = is_header ? "cuda_runtime.h" : name;
    reasons.push_back({"call", left,
                       fmt::format("{} is CUDA's, and AMD's compiler would refuse it. HIP has {}.", left,
                                   is_header ? "hip/hip_runtime.h" : hip_name(name)),
                       static_cast<std::uint32_t>(token.line)});
  }
  return reasons;
}

std::vector<exercise::Reason> reasons_in(const InputError& error, const exercise::Exercise& exercise,
                                         const SourceFile& answer) {
  std::vector<exercise::Reason> reasons;
  for (const Diagnostic& diagnostic : error.diagnostics()) {
    if (reasons.size() == most_reasons) break;
    exercise::Reason& reason = reasons.emplace_back(
        exercise::Reason{"does-not-run", "", to_string(diagnostic, {FrontEndKind::grader})});
    if (diagnostic.file == answer.name) {
      reason.message = diagnostic.message.text({FrontEndKind::grader});
      reason.line = static_cast<std::uint32_t>(diagnostic.line);
    } else if (exercise.recipe && diagnostic.file == exercise.launch_file.string()) {
      reason.message = msg::launch_changed(diagnostic.message).text({FrontEndKind::grader});
    }
  }
  return reasons;
}

// For an answer that has passed every run.
void check_estimate(const exercise::Exercise& exercise, const SourceFile& answer, launch::Runner& runner,
                    exercise::Verdict& verdict) {
  if (!exercise.estimate_budget) return;
  const exercise::EstimateBudget& budget = *exercise.estimate_budget;
  // An estimate from a debug build, or from guessed registers, could fail a right answer.
  if (!runner.planner().platform().has_assembler()) {
    verdict.unchecked = unchecked_budget_text(budget);
    return;
  }
  try {
    const results::Estimate estimated = launch_answer(exercise, answer, [&](const spec::Recipe& recipe) {
      launch::Remarks unheard;
      return launch::estimate_shapes(recipe, {budget.shape}, budget.card, runner.planner(), unheard);
    });
    verdict.reasons = reasons_over_budget(budget, estimated);
  } catch (const InputError& error) {
    verdict.reasons = reasons_in(error, exercise, answer);
    for (exercise::Reason& reason : verdict.reasons)
      reason.message = msg::cannot_estimate_answer(budget.shape.label, reason.message).text();
  }
}

void check_consent(const exercise::Exercise& exercise, const GradeOptions& options) {
  if (!exercise.runs_host_code() || options.may_run_host_code) return;
  throw InputError(msg::grading_runs_host_code(exercise.name));
}

}  // namespace

Expected solve(const exercise::Exercise& exercise, const std::filesystem::path& solution,
               launch::Runner& runner, const GradeOptions& options) {
  check_consent(exercise, options);
  const SourceFile source{solution.string(), runner.files().text(solution)};
  Expected expected;
  for (const exercise::Trial& trial : exercise.trials) {
    const auto trace = run_trial(exercise, expected.size(), source, runner, options);
    findings::refuse_if_short_of_memory(*trace);
    RunResults& results = expected.emplace_back(results_of(exercise, *trace));
    Judge judge(exercise, trial, trace);
    results.needs_all_input = !judge.loses_input();
    const std::vector<exercise::Reason> reasons = judge.reasons(results);
    if (!reasons.empty()) {
      throw InputError(source.name, static_cast<int>(reasons.front().line),
                       msg::solution_fails(expected.size(), reasons.front().message));
    }
    for (const spec::InputValue& name : exercise.results) {
      const auto found = results.buffers.find(name.text);
      if (found == results.buffers.end()) {
        auto known = mapped<std::string>(trace->arrays, &Array::name);
        std::erase(known, "");
        name.fail(msg::solution_lacks_buffer(name.text, known));
      }
      if (!found->second.empty() && std::ranges::all_of(found->second, &std::string::empty))
        name.fail(msg::solution_writes_nothing(expected.size()));
    }
  }
  exercise::Verdict verdict;
  check_estimate(exercise, source, runner, verdict);
  if (!verdict.passed()) {
    throw InputError(source.name, static_cast<int>(verdict.reasons.front().line),
                     msg::solution_over_budget(verdict.reasons.front().message));
  }
  return expected;
}

Expected expected_results(const exercise::Exercise& exercise, launch::Runner& runner,
                          const GradeOptions& options) {
  check_consent(exercise, options);
  if (exercise.library) return Expected(exercise.trials.size());
  if (!exercise.expected.empty()) return read_expected(exercise, exercise.expected, runner.files());
  return solve(exercise, exercise.solution, runner, options);
}

GradeResult grade(const exercise::Exercise& exercise, const Expected& expected, const SourceFile& answer,
                  launch::Runner& runner, const GradeOptions& options) {
  check_consent(exercise, options);
  if (exercise.library) return {options.library(answer, options.time_limit_s)};
  exercise::Verdict verdict;
  if (std::ranges::count(exercise.forbidden_calls, exercise::any_cuda_name) != 0)
    verdict.reasons = cuda_leftovers(answer);
  if (!verdict.passed()) return {verdict};
  for (const exercise::Trial& trial : exercise.trials) {
    std::shared_ptr<const Trace> trace;
    try {
      trace = run_trial(exercise, verdict.runs_passed, answer, runner, options);
      findings::refuse_if_short_of_memory(*trace);
    } catch (const InputError& error) {
      verdict.reasons = reasons_in(error, exercise, answer);
      if (trace) verdict.reasons.front().kind = "too-large";
      return {verdict};
    }
    Judge judge(exercise, trial, trace);
    verdict.reasons = judge.reasons(expected.at(verdict.runs_passed));
    verdict.has_failing_run = !verdict.passed();
    if (verdict.has_failing_run) return {verdict, trace, judge.report()};
    ++verdict.runs_passed;
  }
  check_estimate(exercise, answer, runner, verdict);
  return {verdict};
}

}  // namespace warpwalk::grading
