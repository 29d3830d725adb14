// The race finder and the screening agree with the brute-force checker on seeded random programs.
// WARPWALK_RACE_SEEDS=N multiplies their number by N.
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>

#include "tests/support/run_source.hpp"
#include "tests/visualizer/findings/races/agreement.hpp"
#include "tests/visualizer/findings/races/random_program.hpp"

namespace warpwalk::tests {
namespace {

constexpr int enough_uses = 5;

struct Sample {
  std::uint32_t clean = 0;
  std::uint32_t racy = 0;
  // Runs whose racing bytes change without the rule, counted as far as is enough.
  std::array<int, static_cast<std::size_t>(Rule::count)> uses{};
};

std::uint32_t scaled(std::uint32_t count) {
  const char* factor = std::getenv("WARPWALK_RACE_SEEDS");
  return factor == nullptr ? count : count * static_cast<std::uint32_t>(std::stoul(factor));
}

// By region, as the screening of a launch that cannot count on its records has them.
void check_screening(const run::Plan& plan, devices::Schedule schedule, const AllRaces& expected,
                     bool updates_acquire) {
  const Trace trace = trace_plan(plan, {.schedule = schedule, .may_be_left_out = true});
  std::set<unsigned> screened;
  for (const Suspect& suspect : trace.launches.at(0).screening.value().suspects) {
    if (is_race(suspect.kind) && (suspect.kind != SuspectKind::unfenced || !updates_acquire))
      screened.insert(region_of(suspect.address));
  }
  std::set<unsigned> raced;
  for (const ByteId& byte : expected.bytes) raced.insert(region_of(byte.first));
  EXPECT_EQ(screened, raced) << "updates acquire: " << updates_acquire;
}

void check(const run::Plan& plan, std::uint32_t seed, devices::Schedule::Kind kind, Sample& sample) {
  const devices::Schedule schedule{kind, seed};
  const replay::Replay replay(trace_plan(plan, {.schedule = schedule}));
  SCOPED_TRACE("seed " + std::to_string(seed) + ", schedule " + to_string(schedule));
  ASSERT_FALSE(replay.launch(0).stopped) << source_of(random_program(seed));
  for (const bool updates_acquire : {false, true}) {
    const AllRaces expected = brute_force_races(replay.trace(), updates_acquire);
    ASSERT_EQ(disagreement(replay, updates_acquire, expected), "")
        << "updates acquire: " << updates_acquire << "\n"
        << source_of(random_program(seed));
    check_screening(plan, schedule, expected, updates_acquire);
    if (!updates_acquire) continue;
    ++(expected.bytes.empty() ? sample.clean : sample.racy);
    for (std::size_t rule = 1; rule < sample.uses.size(); ++rule) {
      if (sample.uses[rule] == enough_uses) continue;
      if (brute_force_races(replay.trace(), true, static_cast<Rule>(rule)).bytes != expected.bytes)
        ++sample.uses[rule];
    }
  }
}

constexpr std::array schedules{devices::Schedule::Kind::forward, devices::Schedule::Kind::reverse,
                               devices::Schedule::Kind::seeded};

TEST(RandomRaces, ScriptedProgramsAgreeAndDependOnEveryRule) {
  const ScriptKernel kernel(random_statements());
  const std::uint32_t count = scaled(400);
  Sample sample;
  for (std::uint32_t seed = 0; seed < count; ++seed) {
    const run::Plan plan = kernel.plan(random_program(seed));
    for (const devices::Schedule::Kind kind : {schedules[seed % 2], devices::Schedule::Kind::seeded})
      check(plan, seed, kind, sample);
  }
  EXPECT_GT(sample.clean, count / 2);
  EXPECT_GT(sample.racy, count / 2);
  for (std::size_t rule = 1; rule < sample.uses.size(); ++rule) {
    EXPECT_EQ(sample.uses[rule], enough_uses) << "rule " << rule;
  }
}

TEST(RandomRaces, CompiledProgramsAgree) {
  constexpr std::uint32_t first_seed = 1'000'000;
  const std::uint32_t count = scaled(24);
  Sample sample;
  sample.uses.fill(enough_uses);
  for (std::uint32_t seed = first_seed; seed < first_seed + count; ++seed) {
    const run::Plan plan = compiled_plan(random_program(seed));
    for (const devices::Schedule::Kind kind : schedules) check(plan, seed, kind, sample);
  }
  EXPECT_GT(sample.clean, count / 2);
  EXPECT_GT(sample.racy, count / 2);
}

}  // namespace
}  // namespace warpwalk::tests
