#include "app/cli/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <utility>
#include <variant>

#include "app/cli/commands.hpp"
#include "app/cli/reporting.hpp"
#include "app/cli/window_program.hpp"
#include "app/services/driven_program.hpp"
#include "app/services/services.hpp"
#include "kernels/compiler/source/compiler_limits.hpp"
#include "kernels/system/cores.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/system/sandbox.hpp"
#include "kernels/trace/trace_file.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {
namespace {

namespace fs = std::filesystem;

void check_flags(const GradeFlags& flags) {
  check_report_name({"--csv", flags.csv}, ".csv");
  check_report_name({"--junit", flags.junit}, ".xml");
  check_report_name({"--record", flags.record}, ".wwt");
  if ((flags.opens || !flags.record.empty() || flags.writes_expected) && flags.files.size() != 1)
    throw InputError(msg::one_answer_only());
  if (flags.files.empty() && (flags.json || !flags.csv.empty() || !flags.junit.empty()))
    throw InputError(msg::no_answers());
  if (flags.opens && !has_display()) throw InputError(msg::no_display_for_answer());
}

std::uint32_t time_limit_of(const GradeFlags& flags) {
  constexpr std::int64_t day = 86400;
  const spec::InputValue given{"--time-limit", flags.time_limit};
  const std::int64_t seconds = given.integer({});
  if (seconds < 1 || seconds > day) given.fail(msg::bad_seconds(day));
  return static_cast<std::uint32_t>(seconds);
}

void mention_missing_library(const exercise::Exercise& exercise) {
  try {
    services::installation_for(exercise);
  } catch (const InputError& error) {
    std::cerr << '\n' << error.what() << '\n';
  }
}

int write_expected(const exercise::Exercise& exercise, const std::string& solution,
                   const grading::GradeOptions& options) {
  if (exercise.library) throw InputError(exercise.file.string(), 0, msg::driver_needs_no_expected());
  if (exercise.expected.extension() != ".json")
    throw InputError(exercise.file.string(), 0, msg::no_expected_key());
  system::write_file(
      exercise.expected,
      grading::expected_json(
          exercise, session::Session(services::native_services()).solve(exercise, solution, options)));
  std::cerr << "Wrote " << exercise.expected.string() << ".\n";
  return exit_clean;
}

int links_on(const fs::path& file) {
  int links = 0;
  std::error_code absent;
  for (fs::path part = fs::absolute(file); part.has_relative_path(); part = part.parent_path())
    links += static_cast<int>(fs::is_symlink(part, absent));
  return links;
}

// An unpacked archive can hold links, and a verdict quotes the file that it is about.
std::optional<std::string> why_link_is_refused(const fs::path& file, const std::vector<std::string>& answers,
                                               const exercise::Exercise& exercise) {
  std::error_code absent;
  const fs::path real = fs::canonical(file, absent);
  if (absent || links_on(file) == 0) return std::nullopt;
  if (fs::is_symlink(file)) {
    if (!system::lies_within(real, fs::canonical(fs::absolute(file).parent_path())))
      return "This is a link to a file outside its folder; hand in the file itself.";
    if (real.extension() != file.extension())
      return "This is a link to another kind of file; hand in the file itself.";
  }
  const auto is_the_original = [&](const fs::path& other) {
    return fs::equivalent(other, file, absent) && links_on(other) < links_on(file);
  };
  if (std::ranges::any_of(answers, is_the_original) ||
      (fs::is_symlink(file) && is_the_original(exercise.solution)))
    return "This is a link to another answer; hand in a file of its own.";
  return std::nullopt;
}

// Its text, or the verdict on a file that has none to grade.
std::variant<std::string, exercise::Verdict> read_answer(const std::string& file, const GradeFlags& flags,
                                                         const exercise::Exercise& exercise) {
  constexpr std::uintmax_t largest_answer = std::uintmax_t{1} << 20;
  if (const auto why = why_link_is_refused(file, flags.files, exercise))
    return exercise::refusal("unreadable", *why);
  if (system::disk().has(file) && !system::disk().is_file(file))
    return exercise::refusal("unreadable", "This is not a plain file; name each answer's source file.");
  if (std::error_code absent; fs::file_size(file, absent) > largest_answer && !absent)
    return exercise::refusal("does-not-run", "The file is over 1 MB, which is too large for an answer.");
  try {
    return system::disk().text(file);
  } catch (const InputError& error) {
    return exercise::refusal("unreadable", error.diagnostics().front().message.text({FrontEndKind::grader}));
  }
}

std::vector<Mark> grade_all(const exercise::Exercise& exercise, const GradeFlags& flags,
                            const grading::GradeOptions& options) {
  session::Session session(services::native_services());
  const grading::Expected expected = session.expected(exercise, options);
  std::vector<Mark> marks;
  for (const std::string& file : flags.files) {
    const auto answer = read_answer(file, flags, exercise);
    const auto* text = std::get_if<std::string>(&answer);
    const grading::GradeResult graded = text != nullptr
                                            ? session.grade(exercise, expected, {file, *text}, options)
                                            : grading::GradeResult{std::get<exercise::Verdict>(answer)};
    marks.push_back({file, graded.verdict});
    if (!flags.json) std::cout << mark_text(exercise, flags, marks.back()) << std::flush;
    if (graded.failing_run) system::write_file(flags.record, encode_trace(*graded.failing_run));
  }
  return marks;
}

// The window outlives this command, so the trace cannot lie in a folder that is cleared away.
std::string lasting_trace_name(const exercise::Exercise& exercise) {
  const std::optional<fs::path> cache = system::cache_folder();
  if (!cache) throw InputError(msg::no_home_for_run());
  std::error_code reported_by_writing;
  fs::create_directories(*cache / "failing-runs", reported_by_writing);
  return (*cache / "failing-runs" / (exercise.name + ".wwt")).string();
}

}  // namespace

std::vector<std::string> with_plain_file_names(std::vector<std::string> typed,
                                               const std::vector<std::string>& commands) {
  if (typed.size() < 2 || typed[0] != "grade") return typed;
  bool are_flags_over = false;
  for (auto word = typed.begin() + 1; word != typed.end();) {
    if (*word == "--" && !system::is_present(*word) && !std::exchange(are_flags_over, true)) {
      word = typed.erase(word);
      continue;
    }
    const bool is_odd = word->find_first_of("-+[") == 0 || std::ranges::count(commands, *word) != 0;
    if (is_odd && (are_flags_over || system::is_present(*word))) word->insert(0, "./");
    ++word;
  }
  return typed;
}

int run_grade(const GradeFlags& flags) {
  const exercise::Exercise exercise = exercise::find_exercise(flags.exercise, system::disk());
  check_flags(flags);
  // A bad setting would otherwise fail every answer.
  std::ignore = source::compiler_limits();
  std::ignore = system::thread_count();
  if (flags.files.empty() || flags.shows_hints)
    (flags.json ? std::cerr : std::cout) << task_text(exercise, flags);
  if (flags.files.empty()) {
    if (exercise.library && !flags.shows_hints) mention_missing_library(exercise);
    return exit_clean;
  }
  const grading::GradeOptions options{.may_run_host_code = flags.runs_host_code,
                                      .time_limit_s = time_limit_of(flags),
                                      .keeps_failing_run = flags.opens || !flags.record.empty()};
  if (flags.writes_expected) return write_expected(exercise, flags.files.front(), options);

  GradeFlags chosen = flags;
  if (flags.opens && flags.record.empty()) chosen.record = lasting_trace_name(exercise);
  const std::vector<Mark> marks = grade_all(exercise, chosen, options);
  const auto passes = std::ranges::count_if(marks, [](const Mark& mark) { return mark.verdict.passed(); });
  if (flags.json) {
    std::cout << marks_json(exercise, flags, marks);
  } else if (marks.size() > 1) {
    std::cout << fmt::format("{} of {} passed.\n", passes, marks.size());
  }
  std::cout.flush();
  if (!flags.csv.empty()) system::write_file(flags.csv, marks_csv(exercise, marks));
  if (!flags.junit.empty()) system::write_file(flags.junit, marks_junit(exercise, flags, marks));
  if (flags.opens && marks.front().verdict.has_failing_run)
    become_window(
        {.request = {chosen.record}, .step = marks.front().verdict.reasons.front().step.value_or(0)});

  if (std::ranges::any_of(marks, [](const Mark& mark) { return !mark.verdict.is_graded(); }))
    return exit_unusable;
  return passes == std::ssize(marks) ? exit_clean : exit_error_finding;
}

}  // namespace warpwalk::cli
