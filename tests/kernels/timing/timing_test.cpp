// No time here is real: a scripted stopwatch stands in for the GPU, except in the last test.
#include <gmock/gmock.h>

#include <limits>

#include "kernels/catalog/catalog.hpp"
#include "kernels/devices/gpu/gpu_info.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/run/comparison.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/timing/results/timing_json.hpp"
#include "kernels/timing/sampling.hpp"
#include "kernels/timing/shapes.hpp"
#include "kernels/timing/timer.hpp"
#include "tests/support/requests.hpp"
#include "tests/support/says.hpp"
#include "tests/support/values.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Stored timings have this form, so it never changes.
constexpr std::string_view version1 = R"({
  "version": 1, "input": "k.cu", "source_hash": "00ff", "device": {"kind": "gpu", "name": "no real card"},
  "date": "2001-02-03", "recorded": false,
  "runs": [{"label": "a", "size": "n = 8", "parameters": {"n": 8}, "median_ms": 3, "lower_quartile_ms": 2,
            "upper_quartile_ms": 4, "fastest_ms": 1, "slowest_ms": 5, "samples": 5}]})";

Bytes bytes_of(const Numbers& numbers, Scalar scalar) {
  Bytes bytes(numbers.size() * size_of(scalar));
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    write_bits(bytes, k * size_of(scalar), size_of(scalar), from_double(scalar, numbers[k]));
  }
  return bytes;
}

// The difference between two results in one buffer that started as zeros.
std::string difference(const Numbers& traced, const Numbers& timed, Scalar scalar,
                       const Bytes& written = {}) {
  const Bytes result = bytes_of(traced, scalar);
  Trace trace;
  trace.arrays.push_back(
      {"y", Space::global, layout_of(scalar), result.size(), {traced.size()}, {Bytes(result.size())}});
  trace.launches.push_back({.results = {{0, {result, written}}}});
  const std::optional<run::Difference> found = run::first_difference(trace, {bytes_of(timed, scalar)});
  return found ? found->cell + " is " + found->actual + ", not " + found->expected : "none";
}

std::string hash_of(const std::string& input, const std::string& flags = "") {
  const spec::Request request = cpu_request(input, flags);
  const spec::Recipe recipe = launch::recipe_for(request, system::disk());
  return timing::source_hash(recipe, launch::timed_shapes(recipe, request.settings));
}

TEST(Sampling, GivesTheMedianAndQuartiles) {
  EXPECT_EQ(timing::summarise({500, 1, 3, 2, 4}), (results::TimedRun{"", "", {}, 3, 2, 4, 1, 500, 5}));
  EXPECT_EQ(timing::summarise({1, 2}).median_ms, 1.5);
}

TEST(Sampling, LeavesOutTheWarmUpAndRepeatsSlowRunsLess) {
  int calls = 0;
  const std::vector<double> quick = timing::take_samples([&] { return ++calls == 1 ? 9.0 : 0.01; });
  EXPECT_EQ(quick, std::vector<double>(41, 0.01));
  calls = 0;
  EXPECT_EQ(timing::take_samples([&] { return 1000.0 + ++calls; }),
            (std::vector<double>{1002, 1003, 1004, 1005, 1006}));
}

TEST(Comparison, AllowsRoundingAndNothingElse) {
  EXPECT_EQ(difference({1000, 0, 1000}, {1000.5, 0.001, 1000}, Scalar::f32), "none");
  EXPECT_EQ(difference({1000}, {1002}, Scalar::f32), "y[0] is 1002, not 1000");
  EXPECT_NE(difference({1000}, {1000.001}, Scalar::f64), "none");
  EXPECT_NE(difference({1000000}, {1000001}, Scalar::i32), "none");
  EXPECT_NE(difference({1e30, 1, 1}, {1e30, 1, 2}, Scalar::f32), "none");
}

TEST(Comparison, NeverPassesANanResult) {
  EXPECT_NE(difference({1}, {not_a_number}, Scalar::f32), "none");
  EXPECT_NE(difference({not_a_number}, {1}, Scalar::f32), "none");
  EXPECT_NE(difference({not_a_number}, {not_a_number}, Scalar::f32), "none");
}

TEST(Comparison, PassesOverUnwrittenCells) {
  EXPECT_EQ(difference({1, 2}, {1, 3}, Scalar::u8, {1, 0}), "none");
}

TEST(TimingJson, Version1ReadsAndWritesAlike) {
  const results::Timing timing = results::timing_from_json(version1);
  EXPECT_EQ(timing, (results::Timing{"k.cu",
                                     "00ff",
                                     "no real card",
                                     "2001-02-03",
                                     false,
                                     {{"a", "n = 8", {{"n", 8}}, 3, 2, 4, 1, 5, 5}}}));
  EXPECT_EQ(results::timing_from_json(timing_to_json(timing)), timing);
  EXPECT_THAT(input_error_of([] { results::timing_from_json(R"({"version": 2})"); }), HasSubstr("newer"));
}

TEST(Recorded, IsFoundByItsHashAndMarked) {
  const ScratchFolder folder;
  folder.write("a.json", "");
  folder.write("b.json", version1);
  launch::Remarks remarks;
  EXPECT_TRUE(timing::find_recorded(folder.path(), "00ff", remarks).value().recorded);
  EXPECT_THAT(remarks.notices, ElementsAre(says("a.json was passed over")));
  EXPECT_FALSE(timing::find_recorded(folder.path(), "0100", remarks));
  EXPECT_FALSE(timing::find_recorded(folder.path() / "absent", "00ff", remarks));
}

TEST(Recorded, TheHashFollowsTheSourceAndSizesButNotThePlace) {
  const ScratchFolder folder;
  const std::string source = system::read_file("kernels/catalog/block_dot.cu");
  folder.write("copy.json", system::read_file("kernels/catalog/block_dot.json"));
  folder.write("block_dot.cu", source);
  EXPECT_EQ(hash_of(folder.path() / "copy.json"), hash_of("block_dot"));
  EXPECT_NE(hash_of("block_dot", "--set n=64"), hash_of("block_dot"));
  EXPECT_NE(hash_of("block_dot", "-D X"), hash_of("block_dot"));
  folder.write("block_dot.cu", source + "\n");
  EXPECT_NE(hash_of(folder.path() / "copy.json"), hash_of("block_dot"));
}

TEST(Recorded, EachShippedTimingIsOfTheKernelAsItIsNow) {
  std::vector<std::string> shipped;
  for (const auto& entry : std::filesystem::directory_iterator("assets/timings")) {
    if (entry.path().extension() != ".json") continue;
    shipped.push_back(entry.path().stem());
    EXPECT_EQ(results::timing_from_json(system::read_file(entry.path())).source_hash, hash_of(shipped.back()))
        << entry.path() << " is stale; see assets/timings/README.md";
  }
  std::vector<std::string> timed = catalog::timed_kernel_names();
  std::erase(timed, "sum_volatile_warp");  // Its race keeps it from being timed.
  EXPECT_THAT(shipped, testing::UnorderedElementsAreArray(timed));
}

TEST(Shapes, ATypedValueKeepsOnlyLabelsThatStayTrue) {
  const spec::Recipe recipe = launch::recipe_for({"grid_stride_add"}, system::disk());
  const std::vector<spec::TimedShape> resized = launch::timed_shapes(recipe, {{"n", 100}});
  ASSERT_EQ(resized.size(), 3U);
  EXPECT_EQ(resized[0].label, "one thread");
  EXPECT_EQ(resized[0].values, (spec::NamedValues{{"n", 100}, {"threads", 1}, {"blocks", 1}}));
  EXPECT_THAT(launch::timed_shapes(recipe, {{"threads", 7}}),
              ElementsAre(testing::Field(&spec::TimedShape::label, "this kernel")));
}

// The kernel counts to n in an array of 8, so it is sound as drawn and at 8, and overruns at 9.
class Measure : public testing::Test {
 protected:
  results::TimingOutcome measure_at(int n, const Numbers& result) {
    folder.write("k.cu", "__global__ void k(int* y, int n) { for (int i = 0; i < n; ++i) y[i] = i; }");
    folder.write("k.json", R"j({"source": "k.cu", "parameters": {"n": {"default": 1, "min": 1, "max": 9}},
        "buffers": {"y": "zeros(8)"}, "launches": [{"block": 1}], "timed": [{"label": "long", "set": {"n": )j" +
                               std::to_string(n) + "}}]}");
    const spec::Request request{.input = folder.path() / "k.json", .step_limit = step_limit};
    const auto make = [&](const run::Plan&, const compiler::CompileRequest&) {
      return timing::Stopwatch{[this] { return ++runs, 0.25; },
                               [&] { return std::vector<Bytes>{bytes_of(result, Scalar::i32)}; }};
    };
    launch::Remarks remarks;
    return timing::measure(launch::recipe_for(request, system::disk()), request, runner.planner(),
                           *runner.device(devices::DeviceChoice::cpu).device, make, remarks, timing_policy);
  }

  ScratchFolder folder;
  launch::Runner runner{native::native_platform()};
  results::TimingPolicy timing_policy;
  std::uint32_t step_limit = 0;
  int runs = 0;
};

TEST_F(Measure, ReportsTheStopwatchAtTheTimedSize) {
  const results::Timing timing = measure_at(8, {0, 1, 2, 3, 4, 5, 6, 7}).timing.value();
  EXPECT_THAT(timing.runs,
              ElementsAre(results::TimedRun{"long", "n = 8", {{"n", 8}}, 0.25, 0.25, 0.25, 0.25, 0.25, 41}));
  EXPECT_THAT(timing.date, testing::MatchesRegex("2[0-9]{3}-[0-9]{2}-[0-9]{2}"));
  EXPECT_FALSE(timing.recorded);
}

TEST_F(Measure, NeverRunsUnguardedWhatFaultsAtTheTimedSize) {
  const results::TimingOutcome outcome = measure_at(9, {});
  EXPECT_TRUE(outcome.faulty && !outcome.timing);
  EXPECT_THAT(outcome.refusal, says("n = 9"));
  EXPECT_EQ(runs, 0);
}

TEST_F(Measure, TimesAKernelWithAnErrorOnlyByForce) {
  timing_policy.first_error = [](const Trace&) { return "race on line 1"; };
  EXPECT_FALSE(measure_at(8, {}).timing);
  EXPECT_EQ(runs, 0);
  timing_policy.forced = true;
  EXPECT_TRUE(measure_at(8, {}).timing);
  EXPECT_TRUE(measure_at(9, {}).timing);
}

TEST_F(Measure, EvenForceTimesNothingThatMayNeverEnd) {
  timing_policy.forced = true;
  step_limit = 4;
  EXPECT_THAT(measure_at(8, {}).refusal, says("was stopped before its end"));
  timing_policy.first_error = [](const Trace&) { return "step-limit on line 1"; };
  EXPECT_THAT(measure_at(8, {}).refusal, says("may never end"));
  EXPECT_EQ(runs, 0);
}

TEST_F(Measure, RefusesAWrongResult) {
  EXPECT_THAT(input_error_of([&] { measure_at(8, {0, 1, 2, 3, 4, 5, 6, 0}); }),
              HasSubstr("not timed, because y[7] is 0"));
}

TEST_F(Measure, AllowsAResultThatRoundingExplains) {
  // A fused multiply-add leaves the product's rounding error, where two operations leave 0.
  folder.write("k.cu", "__global__ void k(float* y, float a) { *y = 1e6f * (a * a - __fmul_rn(a, a)); }");
  const spec::Request request = cpu_request(folder.path() / "k.cu", "--block 1 --arg y=[0] --arg a=1.1");
  const auto measure_giving = [&](double result) {
    const auto make = [&](const run::Plan&, const compiler::CompileRequest&) {
      return timing::Stopwatch{[] { return 1.0; },
                               [&] { return std::vector<Bytes>{bytes_of({result}, Scalar::f32)}; }};
    };
    launch::Remarks remarks;
    return timing::measure(launch::recipe_for(request, system::disk()), request, runner.planner(),
                           *runner.device(devices::DeviceChoice::cpu).device, make, remarks, timing_policy);
  };
  EXPECT_TRUE(measure_giving(0.0143).timing);
  EXPECT_THAT(input_error_of([&] { measure_giving(5); }), HasSubstr("not timed"));
}

TEST(GpuTiming, AFullGridBeatsOneThread) {
  const gpu::GpuSearch search = gpu::find_gpu();
  if (!search.gpu) GTEST_SKIP() << search.problem.text();
  const spec::Request request{"grid_stride_add", {{"n", 1 << 16}}};
  launch::Runner runner{native::native_platform()};
  launch::Remarks remarks;
  const results::Timing timing =
      timing::time_input(launch::recipe_for(request, system::disk()), request, runner, remarks)
          .timing.value();
  EXPECT_FALSE(timing.recorded);
  EXPECT_GT(timing.runs.back().median_ms, 0);
  // By a factor of hundreds, so no load on the machine turns it round.
  EXPECT_GT(timing.runs.front().fastest_ms, timing.runs.back().fastest_ms);
}

}  // namespace
}  // namespace warpwalk::tests
