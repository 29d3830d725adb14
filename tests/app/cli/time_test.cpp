// `time` and `render` of suites, as on a machine with no GPU.
#include <nlohmann/json.hpp>

#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Time = ShellTest;

TEST_F(Time, ATableNeverReplacesASource) {
  folder.write("mine.cu", "// mine");
  EXPECT_THAT(run("warpwalk time block_dot --csv mine.cu").err,
              testing::HasSubstr("would replace this file"));
  EXPECT_EQ(system::read_file(folder.path() / "mine.cu"), "// mine");
}

TEST_F(Time, AChartThatCannotBeTimedIsAnErrorAndIsNotDrawn) {
  for (const std::string command : {"time", "render -o a.svg"}) {
    const Ran ran = run("warpwalk " + command + " banks --device cpu --set n=256 --chart strides");
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr("needs an NVIDIA GPU"));
  }
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "a.svg"));
}

TEST_F(Time, ASuiteHasLiveCpuLoopsBesideRecordedGpuRuns) {
  const Json stored = Json::parse(system::read_file("assets/timings/suites/add.json"));
  const Ran ran = run("warpwalk time add --device cpu --chart grids --json --csv add.csv");
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.err, HasSubstr("Timing grids (1 of 1)"));
  const Json timing = Json::parse(ran.out);
  EXPECT_TRUE(timing.at("recorded"));
  ASSERT_EQ(timing.at("runs").size(), 4U);
  EXPECT_TRUE(timing["runs"][0].at("on_cpu"));
  EXPECT_NE(timing["runs"][0].at("median_ms"), stored["runs"][0].at("median_ms"));
  EXPECT_EQ(timing["runs"][3], stored["runs"][3]);
  const std::string device = stored["device"]["name"];
  EXPECT_THAT(
      system::read_file(folder.path() / "add.csv"),
      HasSubstr("\nsuite:add,grids,full grid,grid_stride_add,\"blocks = 4096, n = 2^20, threads = 256\"," +
                device + ",true,"));
  EXPECT_THAT(run("warpwalk time add --device cpu --chart grids").out, HasSubstr("recorded on " + device));
  EXPECT_THAT(run("warpwalk time add --device cpu --chart grids --set n=99").out,
              AllOf(HasSubstr("No GPU times"), Not(HasSubstr(device))));
}

TEST_F(Time, BothTheKernelAndTheSuiteOfOneNameAreReached) {
  const Ran kernel = run("warpwalk time histogram --device cpu --json");
  EXPECT_EQ(Json::parse(kernel.out).at("input"), "histogram");
  EXPECT_THAT(kernel.err, HasSubstr("suite:histogram"));
  EXPECT_THAT(run("warpwalk time suite:histogram --device cpu --set n=99").out, HasSubstr("[skewed]"));
  EXPECT_THAT(run("warpwalk list").out, AllOf(HasSubstr("\nsuite:histogram "), HasSubstr("\nreduce ")));
  EXPECT_EQ(Json::parse(run("warpwalk list --json").out).at("suites").size(), 10U);
}

TEST_F(Time, CountsOfAPartlyRecordedRunSaySo) {
  folder.write("fill.cu", "__global__ void fill(int* y) { y[blockIdx.x * 32 + threadIdx.x] = 1; }");
  const std::string whole = " fill.cu --grid 8 --block 32 --arg 'y=zeros(256)' --device cpu";
  // In lock step, the blocks that are not kept are counted too.
  EXPECT_THAT(run("warpwalk check --costs --record-budget 1" + whole).out, Not(HasSubstr("part of")));
  const std::string part = whole + " --record-budget 1 --schedule serial";
  const auto says_so = HasSubstr("only part of the run: the trace holds 64 of 256 threads in full");
  EXPECT_THAT(run("warpwalk check --costs" + part).out, AllOf(says_so, Not(HasSubstr("in all\n"))));
  EXPECT_EQ(Json::parse(run("warpwalk check --json" + part).out)["totals"]["costs_are_partial"], true);
  EXPECT_EQ(Json::parse(run("warpwalk check --json" + whole).out)["totals"]["costs_are_partial"], false);
}

TEST_F(Time, AnEditedKernelHasAnEstimateAndNoTime) {
  folder.write("block_dot.cu", system::read_file("kernels/catalog/block_dot.cu") + "// Edited.\n");
  folder.write("mine.json", system::read_file("kernels/catalog/block_dot.json"));
  const Ran ran = run("warpwalk time mine.json --device cpu");
  EXPECT_EQ(ran.status, 2);
  EXPECT_EQ(ran.out, "");
  EXPECT_THAT(ran.err, AllOf(HasSubstr("needs an NVIDIA GPU"), HasSubstr("µs on an H100, estimated")));
  EXPECT_EQ(run("warpwalk render mine.json --device cpu --view timing -o t.svg").status, 0);
  EXPECT_THAT(
      system::read_file(folder.path() / "t.svg"),
      AllOf(HasSubstr("Not measured"), HasSubstr("estimated for an H100"), Not(HasSubstr("middle half"))));
}

TEST_F(Time, RenderDrawsTheChartThatIsAskedFor) {
  ASSERT_EQ(run("warpwalk render stream --device cpu --chart 800-steps -o t.svg").status, 0);
  EXPECT_THAT(system::read_file(folder.path() / "t.svg"),
              AllOf(HasSubstr("800 steps a word"), HasSubstr("two slots"), HasSubstr("recorded on")));
}

TEST_F(Time, RefusesWhatASuiteCannotUse) {
  for (const auto& [arguments, cause] : {std::pair{"reduce --chart flaot", "did you mean 'float'?"},
                                         {"reduce --set n=0", "--set"},
                                         {"reduce --block 32", "launches of its own"},
                                         {"reduce --file x", "only the stream suite"},
                                         {"stream --file absent.bin", "absent.bin: cannot be opened"},
                                         {"reduse", "did you mean 'reduce'?"},
                                         {"block_dot --chart int", "for the suites"}}) {
    const Ran ran = run(fmt::format("warpwalk time {} --device cpu", arguments));
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace warpwalk::tests
