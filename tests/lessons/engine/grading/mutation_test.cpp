// No small change to a shipped solution passes its exercise, unless it behaves as the solution does in many
// other runs. A sample is tried. WARPWALK_MUTANTS=all, or an exercise's name, tries every one and lists those
// that pass.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "app/services/services.hpp"
#include "app/session/job_json.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "lessons/engine/grading/grader.hpp"
#include "tests/lessons/engine/grading/mutants.hpp"

namespace warpwalk::tests {
namespace {

// As often at each order of magnitude, so that small sizes are met too. It goes well past the exercise's own.
std::int64_t draw(std::int64_t least, std::int64_t most, std::mt19937_64& random) {
  const double share = static_cast<double>(random() % 1000) / 1000;
  const double reach = 3.0 * static_cast<double>(most - least + 1);
  return least +
         static_cast<std::int64_t>(random() % 2 == 0 ? std::pow(reach, share) - 1 : reach * share / 2);
}

exercise::Trial random_run(const exercise::Exercise& exercise, std::mt19937_64& random) {
  exercise::Trial run;
  if (exercise.recipe) {
    for (const spec::Setting& setting : exercise.recipe->description.settings) {
      run.values[setting.name] = setting.choices.empty() ? draw(setting.minimum, setting.maximum, random)
                                                         : setting.choices[random() % setting.choices.size()];
    }
  }
  for (std::size_t k = 0; k < exercise.trials.front().arguments.size(); ++k) {
    std::vector<std::int64_t> own;
    own.reserve(exercise.trials.size());
    for (const exercise::Trial& trial : exercise.trials) own.push_back(std::stoll(trial.arguments[k]));
    run.arguments.push_back(std::to_string(draw(std::ranges::min(own), std::ranges::max(own), random)));
  }
  run.label = fmt::format("{} {}", run.values, run.arguments);
  return run;
}

class Mutation : public testing::Test {
 protected:
  // The exercise with other runs, and no budget. Sizes that the solution itself cannot take are left out.
  void widen(const exercise::Exercise& exercise, std::size_t count) {
    std::mt19937_64 random(1);
    wide = exercise::Exercise(exercise);
    wide.trials.clear();
    wide_expected.clear();
    exercise::Exercise single = exercise;
    single.forbidden_findings.push_back(findings::FindingKind::integer_overflow);
    for (std::size_t tries = 0; wide.trials.size() < count; ++tries) {
      ASSERT_LT(tries, 20 * count) << "the solution fails most other runs";
      single.trials = {random_run(exercise, random)};
      try {
        wide_expected.push_back(expected_results(single, runner, options).front());
      } catch (const InputError&) {
        continue;
      }
      wide.trials.push_back(single.trials.front());
    }
  }

  void try_mutants(const exercise::Exercise& exercise, const std::vector<Mutant>& mutants, bool is_thorough) {
    const grading::Expected expected = expected_results(exercise, runner, options);
    std::size_t unbuilt = 0;
    std::size_t passed = 0;
    for (const Mutant& mutant : mutants) {
      const SourceFile answer{exercise.solution.string(), mutant.source};
      const exercise::Verdict verdict = grade(exercise, expected, answer, runner, options).verdict;
      if (!verdict.passed()) {
        unbuilt += verdict.reasons.front().kind == "does-not-run" ? 1 : 0;
        continue;
      }
      const bool is_slow = exercise.runs_host_code() || exercise.name == "sum_18000";
      if (passed++ == 0) widen(exercise, is_thorough && !is_slow ? 60 : 10);
      const exercise::Verdict wider = grade(wide, wide_expected, answer, runner, options).verdict;
      EXPECT_TRUE(wider.passed()) << exercise.name << " passes " << mutant.change << "\nwhich is wrong with "
                                  << wide.trials.at(wider.runs_passed).label << ": "
                                  << encode(session::JobResult{.verdict = wider});
      if (is_thorough) fmt::println("  {} passes {}", exercise.name, mutant.change);
      std::ignore = std::fflush(stdout);
    }
    if (is_thorough)
      fmt::println("{}: {} mutants, {} do not run, {} pass", exercise.name, mutants.size(), unbuilt, passed);
  }

  launch::Runner runner{native::native_platform()};
  grading::GradeOptions options{.may_run_host_code = true, .time_limit_s = 20};
  exercise::Exercise wide;
  grading::Expected wide_expected;
};

TEST_F(Mutation, NoWrongMutantOfASolutionPasses) {
  const std::optional<std::string> chosen = system::environment_variable("WARPWALK_MUTANTS");
  std::mt19937_64 random(1);
  std::size_t tried = 0;
  for (const exercise::Exercise& exercise : exercise::shipped_exercises(system::disk())) {
    if (chosen ? chosen != "all" && chosen != exercise.name : exercise.runs_host_code()) continue;
    try {
      if (exercise.library) options.library = services::native_services().find_library(exercise);
    } catch (const InputError& error) {
      fmt::println("Left out: {}", error.what());
      continue;
    }
    std::vector<Mutant> mutants = mutants_of(system::read_file(exercise.solution));
    ASSERT_GE(mutants.size(), 5) << exercise.name;
    std::ranges::shuffle(mutants, random);
    if (!chosen) mutants.resize(3);
    try_mutants(exercise, mutants, chosen.has_value());
    tried += mutants.size();
  }
  EXPECT_GT(tried, 0);
}

TEST(Mutants, AreOfEveryKind) {
  std::vector<std::string> sources;
  for (const Mutant& mutant : mutants_of("void f(float a) { if (i < n) y += 4; g(); }"))
    sources.push_back(mutant.source.substr(7));
  EXPECT_THAT(sources, testing::IsSupersetOf(
                           {"int a) { if (i < n) y += 4; g(); }", "float a) { if (i <= n) y += 4; g(); }",
                            "float a) { if (i < n - 1) y += 4; g(); }", "float a) { if (true) y += 4; g(); }",
                            "float a) { if (i < n) y = 4; g(); }", "float a) { if (i < n) y += (3); g(); }",
                            "float a) { if (i < n) ; g(); }", "float a) { if (i < n) y += 4; ; }"}));
}

}  // namespace
}  // namespace warpwalk::tests
