// The shipped exercises: each solution passes, and each starter and wrong answer fails for its stated reason.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "app/services/services.hpp"
#include "app/session/job_json.hpp"
#include "kernels/launch/spec/json_node.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/portability/installation.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "lessons/engine/grading/grader.hpp"

namespace warpwalk::tests {
namespace {

namespace fs = std::filesystem;

SourceFile source_at(const fs::path& path) { return {path.string(), system::read_file(path)}; }

void expect_right_verdicts(bool of_programs, std::optional<Model> library = std::nullopt) {
  const fs::path wrong = "tests/lessons/exercises/wrong";
  const spec::JsonNode reasons = spec::read_json(wrong / "reasons.json", system::disk());
  grading::GradeOptions options{.may_run_host_code = of_programs};
  launch::Runner runner{native::native_platform()};
  for (const exercise::Exercise& exercise : exercise::shipped_exercises(system::disk())) {
    if (exercise.runs_host_code() != of_programs || exercise.library != library) continue;
    if (library) options.library = services::native_services().find_library(exercise);
    // Where no driver judges, this throws unless the solution passes every run.
    const grading::Expected expected = grading::expected_results(exercise, runner, options);
    if (library) {
      EXPECT_EQ(grade(exercise, expected, source_at(exercise.solution), runner, options).verdict,
                exercise::Verdict{.runs_passed = exercise.trials.size()});
    }
    std::vector<fs::path> answers{exercise.starter};
    answers.insert(answers.end(), fs::directory_iterator(wrong / exercise.name), {});
    EXPECT_GE(answers.size(), 2) << exercise.name;
    for (const fs::path& answer : answers) {
      const exercise::Verdict verdict = grade(exercise, expected, source_at(answer), runner, options).verdict;
      const exercise::Reason reason = verdict.passed() ? exercise::Reason{"passed"} : verdict.reasons.front();
      EXPECT_EQ(reason.kind + " " + reason.subject, reasons.at(exercise.name).at(answer.stem().string()).text)
          << answer << ": " << reason.message;
    }
  }
}

TEST(Exercises, OfKernelsPassOnlyTheirSolutions) { expect_right_verdicts(false); }

TEST(Exercises, PassOtherRightAnswers) {
  launch::Runner runner{native::native_platform()};
  for (const fs::directory_entry& folder : fs::directory_iterator("tests/lessons/exercises/right")) {
    if (!folder.is_directory()) continue;
    const exercise::Exercise exercise = exercise::find_exercise(folder.path().filename(), system::disk());
    const grading::Expected expected = grading::expected_results(exercise, runner, {});
    for (const fs::directory_entry& answer : fs::directory_iterator(folder)) {
      const exercise::Verdict verdict = grade(exercise, expected, source_at(answer), runner, {}).verdict;
      EXPECT_TRUE(verdict.passed()) << answer.path() << ": "
                                    << encode(session::JobResult{.verdict = verdict});
    }
  }
}

TEST(Exercises, OfReductionsFailAnAnswerThatDropsOneLane) {
  launch::Runner runner{native::native_platform()};
  for (const char* name : {"barrier_between_blocks", "barrier_in_a_branch", "coldest_maximum",
                           "count_by_vote", "lost_update", "one_atomic_a_block", "one_pass_maximum",
                           "pack_the_workers", "tree_sum", "volatile_last_warp", "warp_sum"}) {
    const exercise::Exercise exercise = exercise::find_exercise(name, system::disk());
    grading::Expected expected = grading::expected_results(exercise, runner, {});
    for (grading::RunResults& results : expected)
      results.needs_all_input = false;  // The data alone must tell.
    for (const std::string lane : {"5", "blockDim.x - 2"}) {
      SourceFile answer = source_at(exercise.solution);
      answer.text.insert(answer.text.find("i < n"), "threadIdx.x != " + lane + " && ");
      const exercise::Verdict verdict = grade(exercise, expected, answer, runner, {}).verdict;
      EXPECT_TRUE(verdict.has_failing_run) << name << ", " << lane;
    }
  }
}

TEST(Exercises, OfProgramsPassOnlyTheirSolutions) { expect_right_verdicts(true); }

void expect_right_verdicts_if_installed(Model library) {
  try {
    std::ignore = portability::find_installation(library);
  } catch (const InputError& error) {
    GTEST_SKIP() << error.what();
  }
  expect_right_verdicts(true, library);
}

TEST(Exercises, OfSyclPassOnlyTheirSolutions) { expect_right_verdicts_if_installed(Model::sycl); }

TEST(Exercises, OfRajaPassOnlyTheirSolutions) { expect_right_verdicts_if_installed(Model::raja); }

TEST(Exercises, HaveSolutionsThatPassOnAGpu) {
  launch::Runner runner{native::native_platform()};
  const std::string why_not = runner.device(devices::DeviceChoice::automatic).why_no_gpu.text();
  if (!why_not.empty()) GTEST_SKIP() << "needs a GPU: " << why_not;
  for (const exercise::Exercise& exercise : exercise::shipped_exercises(system::disk())) {
    if (exercise.library) continue;
    const grading::Expected expected =
        grading::expected_results(exercise, runner, {.may_run_host_code = true});
    const grading::GradeResult graded =
        grade(exercise, expected, source_at(exercise.solution), runner,
              {.device = devices::DeviceChoice::automatic, .may_run_host_code = true});
    EXPECT_TRUE(graded.verdict.passed())
        << exercise.name << ": " << encode(session::JobResult{.verdict = graded.verdict});
  }
}

TEST(Exercises, CoverTheCourseAndFitAProjector) {
  const std::vector<exercise::Exercise> exercises = exercise::shipped_exercises(system::disk());
  std::set<std::int64_t> lessons;
  for (const exercise::Exercise& exercise : exercises) {
    SCOPED_TRACE(exercise.name);
    lessons.insert(exercise.lesson);
    EXPECT_THAT(exercise.hints.size(), testing::AnyOf(2, 3));
    const std::string starter = system::read_file(exercise.starter);
    EXPECT_LE(std::ranges::count(starter, '\n'), 25);
    std::istringstream lines(starter);
    for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 64) << line;
  }
  for (std::int64_t lesson = 1; lesson <= 20; ++lesson) EXPECT_TRUE(lessons.contains(lesson)) << lesson;
  EXPECT_GE(exercises.size(), 30);
  EXPECT_GE(3 * std::ranges::count(exercises, true, &exercise::Exercise::finds_a_bug), exercises.size());
}

}  // namespace
}  // namespace warpwalk::tests
