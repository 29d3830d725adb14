// `warpwalk grade` and the exercise format, on a copy of the version 1 exercise.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/session/job_json.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/system/disk.hpp"
#include "lessons/engine/grading/grader.hpp"
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

std::string answer(std::string_view body) {
  return fmt::format(
      "__global__ void halve(const float* x, float* y, int n) {{\nint i = blockIdx.x * 4 + "
      "threadIdx.x;\n{}\n}}\n",
      body);
}

class Grade : public ShellTest {
 protected:
  void SetUp() override {
    std::filesystem::copy("tests/lessons/engine/grading/version1", folder.path() / "halve");
    folder.write("right.cu", answer("if (i < n) y[i] = x[i] / 2;"));
    folder.write("unguarded.cu", answer("y[i] = x[i] / 2;"));
  }

  [[nodiscard]] exercise::Exercise exercise() const {
    return exercise::find_exercise((folder.path() / "halve").string(), system::disk());
  }

  [[nodiscard]] grading::GradeResult graded(std::string_view body) const {
    launch::Runner runner{native::native_platform()};
    return grade(exercise(), grading::expected_results(exercise(), runner, {}), {"a.cu", answer(body)},
                 runner, {});
  }

  [[nodiscard]] std::string error_after(const std::string& old, const std::string& changed) const {
    std::string text = system::read_file("tests/lessons/engine/grading/version1/exercise.json");
    folder.write("halve/exercise.json", text.replace(text.find(old), old.size(), changed));
    return input_error_of([&] { std::ignore = graded(""); });
  }
};

TEST_F(Grade, ComparesWithinTheToleranceAndNeverPassesNan) {
  EXPECT_TRUE(graded("if (i < n) y[i] = x[i] / 2 + 0.0005f;").verdict.passed());
  EXPECT_EQ(graded("if (i < n) y[i] = x[i] / 2 + 0.002f;").verdict.reasons.at(0).kind, "result");
  EXPECT_THAT(graded("if (i < n) y[i] = nanf(\"\");").verdict.reasons.at(0).message, HasSubstr("nan"));
  EXPECT_THAT(graded("").verdict.reasons.at(0).message, HasSubstr("nothing wrote it"));
}

TEST_F(Grade, GivesTheFailingRunAndStep) {
  const grading::GradeResult serial = graded("if (i == 0) for (int k = 0; k < n; ++k) y[k] = x[k] / 2;");
  const exercise::Reason& reason = serial.verdict.reasons.at(0);
  EXPECT_EQ(serial.verdict.runs_passed, 1);
  EXPECT_THAT(reason.message, HasSubstr("6, and the most allowed is 1. Use every thread."));
  EXPECT_EQ(replay::Replay(serial.failing_run).steps().at(reason.step.value_or(0)).place.line, 3);
  EXPECT_EQ(session::decode_result(encode(session::JobResult{.verdict = serial.verdict})).verdict,
            serial.verdict);
}

TEST_F(Grade, RefusesAPartlyRecordedRun) {
  const exercise::Exercise saxpy = exercise::find_exercise("saxpy", system::disk());
  launch::Runner runner{native::native_platform()};
  const grading::GradeResult graded =
      grade(saxpy, grading::expected_results(saxpy, runner, {}), {"a.cu", system::read_file(saxpy.solution)},
            runner, {.record_budget = 0});
  EXPECT_EQ(graded.verdict.reasons.at(0).kind, "partly-recorded");
}

TEST_F(Grade, NamesThePlaceAndCauseOfAMistakeInAnExercise) {
  EXPECT_THAT(error_after("\"hints\"", "\"hint\""),
              HasSubstr(":8: unknown key \"hint\"; did you mean 'hints'"));
  EXPECT_THAT(error_after("\"rounds\"", "\"round\""),
              HasSubstr(":16: there is no measure \"round\"; did you"));
  EXPECT_THAT(error_after("\"version\": 1", "\"version\": 2"),
              HasSubstr(":3: this exercise is of version 2"));
  EXPECT_THAT(error_after("\"n\": 6", "\"n\": 99"), HasSubstr(":12: in \"n\" (99): n cannot be 99"));
  EXPECT_THAT(error_after("\"n\": 6", "\"n\": 7"), HasSubstr("the exercise has changed"));
  EXPECT_THAT(error_after("[\"y\"]", "[]"), HasSubstr("nothing would be compared"));
  EXPECT_THAT(error_after(R"("expected": "expected.json")", R"("solution": "../unguarded.cu")"),
              HasSubstr("unguarded.cu:3: the solution fails run 1"));
}

TEST_F(Grade, SweepsAParameter) {
  const exercise::Exercise maximum = exercise::find_exercise("coldest_maximum", system::disk());
  const auto sweep = std::span(maximum.trials).last(64);
  for (std::size_t k = 0; k < sweep.size(); ++k)
    EXPECT_EQ(sweep[k].values.at("at"), static_cast<std::int64_t>(k));
  EXPECT_EQ(sweep[5].label, "n = 64, seed = 7, at = 5");
  EXPECT_EQ(sweep[5].heading, "");
  EXPECT_EQ(sweep.back().heading, "n = 64, seed = 7, at = 0 to 63");

  const auto error_with = [&](const std::string& range) {
    return error_after(R"("runs": [)", R"("runs": [{"sweep": )" + range + "},");
  };
  for (const char* range : {"{}", R"({"n": [1]})", R"({"n": [2, 1]})", R"({"n": [0, 1024]})"})
    EXPECT_THAT(error_with(range), HasSubstr("a sweep gives one parameter's first and last value"));
  EXPECT_THAT(error_with(R"({"n": [98, 99]})"), HasSubstr("n cannot be 98"));
}

TEST_F(Grade, SurvivesEveryFileOfAClassAndRunsNoHostCode) {
  folder.write("broken.cu", answer("y[i] = oops;"));
  folder.write("endless.cu", answer("while (n > 0) y[0] = 1;"));
  folder.write("huge.cu", std::string(2 << 20, ' '));
  folder.write("borrows.cu", "#include \"right.cu\"\n");
  folder.write("=1+1.cu", "#include <cstdio>\n" + answer("if (i < n) y[i] = x[i] / 2;") +
                              R"(int main() { fopen("ran", "w"); })");
  const Ran ran =
      run("warpwalk grade halve broken.cu endless.cu huge.cu absent.cu borrows.cu =1+1.cu --json --csv m.csv "
          "--junit m.xml");
  EXPECT_EQ(ran.status, 2) << ran.err;
  const Json files = Json::parse(ran.out).at("files");
  std::vector<std::string> kinds;
  for (const Json& file : files) kinds.push_back(file.value("/reasons/0/kind"_json_pointer, "passed"));
  EXPECT_THAT(kinds, testing::ElementsAre("does-not-run", "finding", "does-not-run", "unreadable",
                                          "does-not-run", "passed"));
  EXPECT_EQ(files.at(0).at("reasons").at(0).at("line"), 3);
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "ran"));
  EXPECT_THAT(system::read_file(folder.path() / "m.csv"), HasSubstr("\r\n\"'=1+1.cu\",\"halve\",1,2,2,"));
  EXPECT_THAT(system::read_file(folder.path() / "m.xml"), HasSubstr(R"(tests="6" failures="5")"));
}

TEST_F(Grade, PassesARightAnswerUnderAnyName) {
  const std::vector<std::string> names{"a b.cu", "-x.cu",         "--json",    "[a,b]", "++",     "list",
                                       "A.CU",   "é's \"1\".txt", "$(x);.cpp", "x.wwt", "x.json", "cstdint"};
  for (const std::string& name : names)
    folder.write("class/" + name, system::read_file(folder.path() / "right.cu"));
  const Ran ran = run("cd class; warpwalk grade ../halve *");
  EXPECT_THAT(ran.out, testing::EndsWith("12 of 12 passed.\n")) << ran.err;
  EXPECT_EQ(run("cd class; warpwalk grade ../halve -- -x.cu").out, "./-x.cu: passed 2 runs.\n");
}

TEST_F(Grade, FindsTheKernelAmongHelpers) {
  folder.write("helped.cu", "__global__ void clear(float* y) { *y = 0; }\n__device__ float y[6];\n" +
                                system::read_file(folder.path() / "right.cu"));
  EXPECT_EQ(run("warpwalk grade halve helped.cu").out, "helped.cu: passed 2 runs.\n");
}

TEST_F(Grade, FindsAProgramsResultThatAHelperMetFirst) {
  std::string text = system::read_file(exercise::find_exercise("pinned_triad", system::disk()).solution);
  text.insert(text.find("  triad<<<"), "clear<<<1, 1>>>((char*)c, gpu);\n");
  folder.write("-my answer", "__global__ void clear(char* p, float* c) { *p = 0; }\n" + text);
  EXPECT_THAT(run("warpwalk grade pinned_triad '-my answer' --run-host-code").out, HasSubstr("passed"));
}

TEST_F(Grade, PassesAProgramThatRepeatsALaunchOften) {
  std::string text = system::read_file(exercise::find_exercise("stop_waiting", system::disk()).solution);
  const std::string launch = "sum_chunk<<<1, 32>>>(seed + 32 * k, gpu + k);";
  text.replace(text.find(launch), launch.size(),
               "for (int at = 0; at < 32; at += 4) sum_chunk<<<1, 4>>>(seed + 32 * k + at, gpu + k);");
  folder.write("often.cu", text);
  EXPECT_EQ(run("warpwalk grade stop_waiting often.cu --run-host-code").out, "often.cu: passed 4 runs.\n");
}

TEST_F(Grade, FailsALostInputEvenIfTheResultIsRight) {
  exercise::Exercise maximum = exercise::find_exercise("one_pass_maximum", system::disk());
  maximum.trials = {maximum.trials.at(2)};  // Its largest element is in the first warp.
  launch::Runner runner{native::native_platform()};
  const std::string file = "tests/lessons/exercises/wrong/one_pass_maximum/skips_last_warp.cu";
  grading::Expected expected = grading::expected_results(maximum, runner, {});
  folder.write("kept.json", grading::expected_json(maximum, expected));
  expected = grading::read_expected(maximum, folder.path() / "kept.json", system::disk());
  EXPECT_EQ(
      grade(maximum, expected, {file, system::read_file(file)}, runner, {}).verdict.reasons.at(0).subject,
      "lost-input");
  expected.at(0).needs_all_input = false;  // As where the solution leaves some out on purpose.
  EXPECT_TRUE(grade(maximum, expected, {file, system::read_file(file)}, runner, {}).verdict.passed());
}

TEST_F(Grade, OutlivesAChildThatHangsOrDies) {
  folder.write("slow.cu", answer("for (unsigned k = 0; n > 0; ++k) y[0] = k;"));
  const Ran slow = run(
      "sed -i 's/: 1000,/: 2000000000,/' halve/exercise.json; warpwalk grade halve slow.cu --time-limit 1");
  EXPECT_THAT(slow.out, HasSubstr("[time-limit]"));
  // The system ends any one process after a second's work.
  const Ran dies = run("ulimit -t 1; warpwalk grade halve slow.cu absent.cu");
  EXPECT_THAT(dies.out, testing::AllOf(HasSubstr("[crash]"), HasSubstr("0 of 2 passed")));
}

TEST_F(Grade, SavesTheFailingRunAndExitsByTheVerdict) {
  EXPECT_EQ(run("warpwalk grade halve right.cu").status, 0);
  const Ran failed = run("warpwalk grade halve unguarded.cu --record f.wwt");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.out, HasSubstr("warpwalk grade halve unguarded.cu --open"));
  EXPECT_THAT(run("warpwalk check f.wwt").out, HasSubstr("[out-of-bounds"));
  EXPECT_THAT(run("warpwalk grade halve right.cu --csv right.cu").err, HasSubstr("must end in .csv"));
}

TEST_F(Grade, RunsHostCodeOnlyWhenAsked) {
  const Ran ran = run("warpwalk grade pinned_triad right.cu");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("--run-host-code"));
}

TEST_F(Grade, ListsTheExercises) {
  EXPECT_EQ(Json::parse(run("warpwalk list --json").out).at("exercises").at(0).at("title"),
            "Add two numbers");
  EXPECT_THAT(run("warpwalk grade saxpi").err, HasSubstr("did you mean 'saxpy'"));
}

}  // namespace
}  // namespace warpwalk::tests
