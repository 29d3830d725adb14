#include "kernels/timing/suite.hpp"

#include <gmock/gmock.h>

#include "kernels/system/disk.hpp"
#include "kernels/timing/chunked_file.hpp"
#include "kernels/timing/results/timing_json.hpp"
#include "kernels/timing/suite_run.hpp"
#include "tests/support/requests.hpp"
#include "tests/support/says.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

results::Timing recording_of(const std::string& suite) {
  return results::timing_from_json(system::read_file("assets/timings/suites/" + suite + ".json"));
}

std::vector<std::string> suite_names() {
  std::vector<std::string> names;
  for (const catalog::SuiteEntry& suite : catalog::suite_entries()) names.push_back(suite.name);
  return names;
}

class EachSuite : public testing::TestWithParam<std::string> {
 protected:
  // Odd, so that every kernel meets a ragged tail.
  [[nodiscard]] results::Timing run_small(devices::DeviceChoice device) const {
    results::SuiteRequest request{.device = device, .times_cpu_loops = device == devices::DeviceChoice::cpu};
    if (suite.name == "stream") {
      request.settings = {{"megabytes", 5}, {"chunk", 2}};
    } else if (suite.name != "latency") {
      request.settings = {{"n", suite.name == "banks" ? 70 : 70003}};
    }
    launch::Remarks remarks;
    return timing::run_suite(suite, request, remarks);
  }

  const catalog::SuiteEntry& suite = *catalog::suite_named("suite:" + GetParam(), system::disk());
};

TEST_P(EachSuite, HasARecordingOfItsKernelsAsTheyAreNow) {
  const results::Timing recording = recording_of(suite.name);
  EXPECT_EQ(recording.sources, timing::suite_sources(suite)) << "it is stale; see assets/timings/README.md";
  EXPECT_EQ(recording.settings, spec::choose_values({.settings = timing::suite_settings(suite)}, {}));
  EXPECT_THAT(recording.device, HasSubstr("NVIDIA"));
  std::set<std::string> charts;
  std::set<std::string> sources;
  for (const results::TimedRun& run : recording.runs) {
    charts.insert(run.chart);
    if (!run.source.empty()) sources.insert(run.source);
    EXPECT_EQ(run.untimed.starts_with("race"), run.source == "sum_volatile_warp");
    EXPECT_EQ(run.samples == 0, run.source == "sum_volatile_warp") << run.label;
  }
  EXPECT_THAT(charts, testing::UnorderedElementsAreArray(timing::chart_names(suite)));
  EXPECT_EQ(sources.size(), recording.sources.size());
  EXPECT_EQ(results::timing_from_json(timing_to_json(recording)), recording);
}

TEST_P(EachSuite, MeasuresOnlyCpuLoopsWithNoGpu) {
  const results::Timing timing = run_small(devices::DeviceChoice::cpu);
  EXPECT_TRUE(timing.runs.front().on_cpu);
  for (const results::TimedRun& run : timing.runs) {
    EXPECT_GT(run.median_ms, 0);
    // Only the latency suite has no size to differ from its recording by.
    EXPECT_TRUE(run.on_cpu || (timing.recorded && suite.name == "latency")) << run.label;
  }
}

TEST_P(EachSuite, IsRightOnAGpuAtARaggedSize) {
  if (const gpu::GpuSearch search = gpu::find_gpu(); !search.gpu) GTEST_SKIP() << search.problem.text();
  for (const results::TimedRun& run : run_small(devices::DeviceChoice::gpu).runs) {
    if (run.source == "sum_volatile_warp" || run.label == "from the disk") continue;
    EXPECT_EQ(run.untimed, "") << run.chart << ", " << run.label << ", " << run.size;
  }
}

INSTANTIATE_TEST_SUITE_P(Suites, EachSuite, testing::ValuesIn(suite_names()),
                         [](const auto& test) { return test.param; });

TEST(Suites, AKernelKeepsItsNameAndThePrefixReachesTheSuite) {
  EXPECT_EQ(catalog::suite_named("histogram", system::disk()), nullptr);
  EXPECT_EQ(catalog::suite_named("suite:histogram", system::disk())->name, "histogram");
  EXPECT_EQ(catalog::suite_named("reduce", system::disk()),
            catalog::suite_named("suite:reduce", system::disk()));
  EXPECT_EQ(catalog::suite_named("suite:suite:reduce", system::disk()), nullptr);
}

TEST(Suites, AnEditedKernelBorrowsNoTime) {
  const results::Timing recording = recording_of("dot");
  results::Timing live{.charts = {recording.charts.front()}, .sources = recording.sources};
  live.sources.at("wide_dot") = "edited";
  timing::add_recorded_runs(live, recording);
  EXPECT_TRUE(live.recorded);
  ASSERT_THAT(live.runs, ElementsAre(recording.runs.at(1), testing::Field(&results::TimedRun::label, "tuned"),
                                     recording.runs.at(3)));
  EXPECT_EQ(live.runs[1].median_ms, 0);
  EXPECT_EQ(live.runs[1].untimed, "edited since it was recorded");
}

// A scripted trial stands in for the GPU.
class Method : public testing::Test {
 protected:
  results::TimedRun measure(const std::string& kernel, int runs_until_wrong, double milliseconds = 0.5) {
    timing::SuiteRun run(timing, request, nullptr, "", remarks);
    return run.measure({"a", {{"n", 1 << 20}}, 1'000'000, kernel},
                       {[&] { return deeds += 'r', milliseconds; },
                        [&] { return deeds += 'c', std::ranges::count(deeds, 'r') < runs_until_wrong; },
                        [&] { deeds += 'p'; }});
  }

  results::Timing timing;
  results::SuiteRequest request;
  launch::Remarks remarks;
  std::string deeds;
};

TEST_F(Method, PoisonsChecksWarmsUpSamplesAndChecksAgain) {
  const results::TimedRun run = measure("", 1000);
  EXPECT_EQ(deeds, "prc" + std::string(5 + 41, 'r') + "c");
  EXPECT_EQ(run.samples, 41U);
  EXPECT_EQ(run.size, "n = 2^20");
  EXPECT_DOUBLE_EQ(run.gb_per_s(), 2);
}

TEST_F(Method, MakesARunOfOverASecondOnce) {
  EXPECT_EQ(measure("", 1000, 1500).samples, 1U);
  EXPECT_EQ(deeds, "prc");
}

TEST_F(Method, GivesNoTimeForAResultThatIsWrongAtFirstOrAtLast) {
  for (const int runs : {1, 9}) {
    deeds.clear();
    const results::TimedRun run = measure("", runs);
    EXPECT_EQ(run.untimed, timing::wrong_result);
    EXPECT_EQ(run.median_ms, 0);
  }
}

TEST_F(Method, RunsAKernelWithAnErrorOnlyByForce) {
  request.timing_policy.first_error = [](const Trace& trace) {
    return "race in " + trace.files.front().name;
  };
  EXPECT_EQ(measure("sum_modulo", 1000).untimed, "race in sum_modulo.cu");
  EXPECT_EQ(deeds, "");
  request.timing_policy.forced = true;
  EXPECT_EQ(measure("sum_modulo", 1000).median_ms, 0.5);
  EXPECT_THAT(remarks.notices, ElementsAre(says("by force")));
}

TEST(Baseline, IsBuiltOnceAndThenFoundInTheCache) {
  const ScratchFolder folder;
  const ScopedVariable cache("XDG_CACHE_HOME", folder.path());
  int builds = 0;
  const timing::Baseline first("cub_dot", 75, [&] { ++builds; });
  const timing::Baseline second("cub_dot", 75, [&] { ++builds; });
  EXPECT_EQ(builds, 1);
  EXPECT_TRUE(second.function("cub_dot"));
  EXPECT_THAT(input_error_of([&] { std::ignore = first.function("absent"); }), HasSubstr("no function"));
}

TEST(ChunkedFile, GivesEveryByteOnceAndPadsTheLastWord) {
  const ScratchFolder folder;
  std::string bytes((5 << 20) + 2, 0);
  for (std::size_t k = 0; k < bytes.size(); k += 1021) bytes[k] = static_cast<char>(k);
  folder.write("data", bytes);
  const timing::ChunkedFile file(folder.path() / "data", 3 << 20);
  ASSERT_EQ(file.chunks(), 2U);
  std::string read;
  for (const std::uint64_t chunk : {0, 1}) {
    std::vector<std::uint32_t> words(file.words_in(0), ~0U);
    file.read(chunk, words, 3);
    read.append(reinterpret_cast<const char*>(words.data()), file.words_in(chunk) * 4);
  }
  EXPECT_TRUE(read == bytes + std::string(2, 0));
}

TEST(ChunkedFile, RefusesWhatCannotBeStreamed) {
  const ScratchFolder folder;
  const auto refusal = [&](const char* name) {
    return input_error_of([&] { timing::ChunkedFile(folder.path() / name, 4); });
  };
  folder.write("empty", "");
  EXPECT_THAT(refusal("empty"), HasSubstr("empty: this file is empty"));
  EXPECT_THAT(refusal("absent"), HasSubstr("absent: cannot be opened"));
  EXPECT_THAT(refusal("."), HasSubstr("no plain file"));

  folder.write("shrinks", "12345678");
  const timing::ChunkedFile file(folder.path() / "shrinks", 4);
  std::filesystem::resize_file(folder.path() / "shrinks", 5);
  std::vector<std::uint32_t> words(1);
  EXPECT_THAT(input_error_of([&] { file.read(1, words); }), HasSubstr("became shorter"));
}

}  // namespace
}  // namespace warpwalk::tests
