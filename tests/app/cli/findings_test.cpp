// What `check` makes of findings: text, JSON, JUnit, origins and other orders.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "kernels/system/files.hpp"
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Check : public ShellTest {
 protected:
  void SetUp() override {
    folder.write("lost.cu",
                 "__global__ void k(int* total) {\n  if (threadIdx.x < 1 && total) *total += 1;\n}\n");
    folder.write("sum.cu", R"(__global__ void k(const int* x, int* total) {
  __shared__ int cell[4];
  if (threadIdx.x < 3) cell[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) *total = cell[0] + cell[1] + cell[3];
})");
  }

  const std::string lost = "warpwalk check lost.cu --device cpu --grid 4 --block 1 --arg total=[0] ";
  const std::string sum = "warpwalk check sum.cu --device cpu --block 4 --arg x=[5,6,7] --arg total=[0] ";
};

TEST_F(Check, PrintsARaceAsACompilerWouldThoughTheAnswerIsRight) {
  const Ran ran = run(lost);
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("total = [4]\n"), HasSubstr("\nlost.cu:2: error: "),
                             HasSubstr("    2 |   if (threadIdx.x < 1 && total) *total += 1;\n"),
                             HasSubstr("\n1 error.\n")));
}

TEST_F(Check, SaysTheSameOnAnyNumberOfCores) {
  folder.write("lock.cu", R"(__global__ void k(int* lock, int* total, int* stray) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *total += stray[blockIdx.x];
  __threadfence();
  atomicExch(lock, 0);
})");
  const std::string check =
      " warpwalk check lock.cu --json --schedule reverse --grid 100 --block 1 --arg lock=[0] --arg total=[0] "
      "--arg 'stray=uninit(100)'";
  const std::string alone = run("WARPWALK_THREADS=1" + check).out;
  EXPECT_EQ(run("WARPWALK_THREADS=4" + check).out, alone);
  const Json findings = Json::parse(alone).at("findings");
  EXPECT_THAT(findings.dump(), AllOf(HasSubstr("uninitialized-read"), Not(HasSubstr("race"))));
}

TEST_F(Check, OffersTwoOrdersThatCanBeRepeated) {
  const Json orders = Json::parse(run(lost + "--json").out).at("orders");
  EXPECT_EQ(orders.at("differs"), "total[0]");
  ASSERT_EQ(orders.at("runs").size(), 2U);
  EXPECT_NE(orders["runs"][0]["value"], orders["runs"][1]["value"]);
  for (const Json& each : orders["runs"]) {
    const Json again =
        Json::parse(run(lost + "--json --schedule " + each["schedule"].get<std::string>()).out);
    EXPECT_EQ(again["buffers"]["total"][0].dump(), each["value"].get<std::string>());
  }
}

TEST_F(Check, ARaceInsideOneWarpGoesWrongInTheFirstOtherOrderAndKeepsItsFinding) {
  const auto check = [&](const std::string& order) {
    return Json::parse(run("warpwalk check dot_barrier_missing --json --schedule " + order).out);
  };
  Json level = check("forward");
  EXPECT_EQ(level["orders"]["tried"], 2);
  for (const std::string order : {"serial", "serial-reverse", "33"}) {
    Json other = check(order);
    for (Json* each : {&level, &other}) each->at("findings").at(0).erase("step");
    EXPECT_EQ(other["findings"][0], level["findings"][0]) << order;
    EXPECT_EQ(other["costs"], level["costs"]) << order;
  }
}

TEST_F(Check, SaysWhenNoOrderChangesTheResultOrOnlyTheOutputChanges) {
  folder.write("quiet.cu",
               "__global__ void k(int* y) { __shared__ int s; s = threadIdx.x; y[threadIdx.x] = 1; }");
  EXPECT_THAT(run("warpwalk check quiet.cu --block 2 --arg y=[0,0]").out,
              HasSubstr("All 64 orders that were tried gave the same"));
  folder.write(
      "loud.cu",
      R"(__global__ void k() { __shared__ int s; s = threadIdx.x; __syncthreads(); printf("%d\n", s); })");
  EXPECT_THAT(run("warpwalk check loud.cu --block 2").out,
              HasSubstr(R"(the output is "1\n" with --schedule forward, and "0\n")"));
}

TEST_F(Check, WritesJunitInWhichOnlyErrorsFail) {
  EXPECT_EQ(run(lost + "--junit report.xml").status, 1);
  EXPECT_THAT(
      system::read_file(folder.path() / "report.xml"),
      AllOf(HasSubstr(R"(failures="1" errors="0" skipped="0")"),
            HasSubstr(R"(name="race"><failure type="race" message="Thread )"),
            HasSubstr("threadIdx.x &lt; 1 &amp;&amp; total"), HasSubstr(R"(name="assert"></testcase>)")));
  EXPECT_EQ(run("warpwalk check two_pass_sum --set n=18000 --record-budget 1 --device cpu --junit report.xml")
                .status,
            0);
  EXPECT_THAT(system::read_file(folder.path() / "report.xml"),
              AllOf(HasSubstr(R"(name="lost-input"><skipped )"), HasSubstr(R"(name="race"></testcase>)"),
                    Not(HasSubstr("<failure"))));
  EXPECT_EQ(run(lost + "--junit lost.cu").status, 2);
  EXPECT_THAT(system::read_file(folder.path() / "lost.cu"), HasSubstr("__global__"));
  EXPECT_THAT(run(lost + "--junit /dev/stdout").out, HasSubstr("<failure"));
  EXPECT_THAT(run(lost + "--junit nowhere/report.xml").err, HasSubstr("there is no such folder"));
}

TEST_F(Check, FollowsAValueBackToItsInputsAndToWhatNothingWrote) {
  EXPECT_THAT(
      run(sum + "--origin total").out,
      AllOf(
          HasSubstr("Thread 0 wrote it on line 5.\n  from cell[0] = 5\n  from cell[1] = 6\n  from cell[3]\n"),
          HasSubstr("comes from `x[0]` and `x[1]`"), HasSubstr("`cell[3]`, which nothing wrote")));
  EXPECT_EQ(Json::parse(run(sum + "--json --origin x[2]").out).at("origins").at(0).at("value"), "x[2] = 7");
  EXPECT_THAT(run(sum + "--origin x[3]").err, HasSubstr("its last is x[2]"));
  EXPECT_THAT(run(sum + "--origin totl").err, HasSubstr("total"));
}

TEST_F(Check, GivesCostsByLine) {
  EXPECT_THAT(run(sum + "--costs").out, testing::ContainsRegex(R"( 3 \(3\) +1 \(1\) +1 of 1  sum.cu:5)"));
}

TEST_F(Check, SaysWhichBuildItsCostsAreOf) {
  folder.write("twice.cu", "__global__ void k(int* x) { x[threadIdx.x] += 1; x[threadIdx.x] *= 3; }");
  const std::string twice = "warpwalk check twice.cu --device cpu --block 32 --arg 'x=zeros(32)' --costs";
  EXPECT_THAT(run(twice).out, AllOf(HasSubstr("of the optimised build"), HasSubstr(" 8 (8) ")));
  EXPECT_THAT(run(twice + " --as-written").out, AllOf(HasSubstr("as written"), HasSubstr(" 16 (16) ")));
}

}  // namespace
}  // namespace warpwalk::tests
