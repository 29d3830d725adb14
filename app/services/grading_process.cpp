#include "app/services/grading_process.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>

#include "app/services/confinement.hpp"
#include "app/services/driven_program.hpp"
#include "app/session/job_json.hpp"
#include "kernels/base/fields.hpp"
#include "kernels/base/words.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/system/bounded_run.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/system/spawn.hpp"
#include "kernels/system/temporary_folder.hpp"
#include "kernels/trace/trace_file.hpp"
#include "messages/sessions.hpp"

namespace warpwalk::services {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_memory = std::uint64_t{4} << 30;
constexpr std::size_t longest_reply = std::size_t{256} << 20;
constexpr std::string_view job_name = "job";
constexpr std::string_view expected_name = "expected.json";
constexpr std::string_view failing_run_name = "failing.wwt";

session::JobResult grade_confined(const fs::path& folder) {
  // As bytes, since a file's name need not be text.
  const std::string job = system::read_file(folder / job_name);
  std::string exercise_file;
  SourceFile answer;
  grading::GradeOptions options;
  FieldReader{job}(exercise_file, answer.name, answer.text, options.may_run_host_code, options.time_limit_s,
                   options.keeps_failing_run);

  const exercise::Exercise exercise = exercise::read_exercise(exercise_file, system::disk());
  // Both lie outside the sandbox, so that an answer can neither read the one nor put a link for the other.
  const grading::Expected expected = grading::read_expected(exercise, folder / expected_name, system::disk());
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> record(
      std::fopen((folder / failing_run_name).c_str(), "we"), std::fclose);
  const SandboxedExercise confined = confine_grading(exercise, answer.name, folder);
  if (confined.installation) options.library = library_grader(confined.exercise, *confined.installation);
  // A program that hangs is stopped in time to say where.
  options.time_limit_s = (options.time_limit_s + 3) / 4;

  launch::Runner runner(native::native_platform());
  const grading::GradeResult graded =
      grade(confined.exercise, expected, {confined.answer_name, answer.text}, runner, options);
  if (!graded.failing_run || !options.keeps_failing_run) return {.verdict = graded.verdict};
  Trace trace = *graded.failing_run;
  if (fs::path(answer.name).extension() == fs::path(confined.answer_name).extension())
    trace.files.at(0).name = answer.name;
  const std::string bytes = encode_trace(trace);
  if (!record || std::fwrite(bytes.data(), 1, bytes.size(), record.get()) != bytes.size() ||
      std::fflush(record.get()) != 0)
    throw InputError(folder.string(), 0, msg::cannot_keep_failing_run());
  return {.report = graded.report, .verdict = graded.verdict};
}

}  // namespace

grading::GradeResult grade_in_child(const exercise::Exercise& exercise, const grading::Expected& expected,
                                    const SourceFile& answer, const grading::GradeOptions& options) {
  const system::TemporaryFolder folder("warpwalk-grade-");
  FieldWriter job;
  job(exercise.file.string(), answer.name, answer.text, options.may_run_host_code, options.time_limit_s,
      options.keeps_failing_run);
  system::write_file(folder.path() / job_name, job.bytes());
  system::write_file(folder.path() / expected_name, grading::expected_json(exercise, expected));

  auto [ours, theirs] = system::reading_and_writing_ends();
  const pid_t child = system::spawn({.program = system::sibling_program("warpwalk"),
                                     .words = {"warpwalk", "grader", folder.path()},
                                     .descriptors = {{theirs.number(), STDOUT_FILENO}},
                                     .has_own_group = true});
  theirs = system::Descriptor();
  const system::BoundedRun ran = await_end(child, std::move(ours), {options.time_limit_s, longest_reply});
  kill(-child, SIGKILL);  // With any compiler that it started.
  if (ran.ran_out_of_time) {
    return {exercise::refusal(
        "time-limit", fmt::format("Compiling and running it took over {}. Look for a loop that never ends.",
                                  words::counted(options.time_limit_s, "second")))};
  }

  session::JobResult result;
  try {
    result = session::decode_result(ran.output);
    if (options.keeps_failing_run && result.verdict && result.verdict->has_failing_run)
      result.trace = std::make_shared<const Trace>(
          decode_trace(system::read_file(folder.path() / failing_run_name), answer.name));
  } catch (const InputError&) {
    return {exercise::refusal("crash", "Compiling or running it crashed.")};
  }
  if (!result.verdict) throw InputError(result.errors);  // Through no fault of the answer's.
  return {*result.verdict, result.trace, std::move(result.report)};
}

void run_grader(const fs::path& folder) {
  // It leads a group, which holds the compilers that it starts.
  std::ignore = std::signal(SIGHUP, [](int) {
    kill(-getpid(), SIGKILL);
    _exit(EXIT_FAILURE);
  });
  prctl(PR_SET_PDEATHSIG, SIGHUP);
  system::impose({.data_bytes = most_memory});
  try {
    std::cout << encode(grade_confined(folder));
  } catch (const InputError& error) {
    std::cout << encode(session::JobResult{error.diagnostics()});
  } catch (const std::bad_alloc&) {
    std::cout << encode(session::JobResult{
        .verdict = exercise::refusal(
            "too-large", fmt::format("Running it needs more than the {} GB of memory that the grader has.",
                                     most_memory >> 30))});
  }
}

}  // namespace warpwalk::services
