#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view overrun = "__global__ void k(int* x) {\n  x[threadIdx.x] = 1;\n}\n";

class Commands : public ShellTest {
 protected:
  Json check(std::string_view source, const std::string& flags) const {
    folder.write("k.cu", source);
    return Json::parse(run("warpwalk check k.cu --json " + flags).out);
  }

  void expect_refusal(const std::string& command, const std::string& words) const {
    const Ran ran = run(command);
    EXPECT_EQ(ran.status, 2) << command;
    EXPECT_EQ(ran.out, "") << command;
    EXPECT_THAT(ran.err, HasSubstr(words)) << command;
  }
};

TEST_F(Commands, CheckPrintsResultsAndClaimsNoMore) {
  const Ran ran = run("warpwalk check two_pass_sum --device cpu");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.err, "");
  EXPECT_THAT(ran.out, AllOf(HasSubstr("x = [0, 1, 2, 3, 4, 5, 6, 7, ... 184 more ..., 192,"),
                             HasSubstr("total = [19900]\n"), HasSubstr("No findings.\n")));
}

TEST_F(Commands, ALaunchFileTakesItsKernelFromAProgram) {
  folder.write("k.cu", std::string(overrun) + "__global__ void later() { FIXME }\nint main() { oops }\n");
  folder.write("k.json", R"({"version": 1, "source": "k.cu", "buffers": {"x": [0, 0]},
                             "launches": [{"kernel": "k", "grid": 1, "block": 2}]})");
  const Ran ran = run("warpwalk check k.json");
  EXPECT_THAT(ran.out, HasSubstr("x = [1, 1]"));
  EXPECT_THAT(ran.err,
              AllOf(HasSubstr("k.cu:4: warning: later was left out"), HasSubstr("host code of k.cu")));
}

TEST_F(Commands, AFindingIsStatusOne) {
  folder.write("k.cu", overrun);
  const std::string input = " k.cu --block 4 --arg x=[0,0]";
  const Ran ran = run("warpwalk check" + input);
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("k.cu:2: error: Thread 2 writes `x[2]`"),
                             HasSubstr("[out-of-bounds, 2 times]")));
  EXPECT_EQ(run("warpwalk events" + input).status, 1);
  EXPECT_EQ(run("warpwalk record -o bad.wwt" + input).status, 1);
  EXPECT_EQ(run("warpwalk check bad.wwt").out, ran.out);
}

// Scripts rely on every one of these fields.
TEST_F(Commands, CheckJsonKeepsVersionOne) {
  Json result = check(overrun, "--block 4 --arg x=[0,0] --device cpu");
  EXPECT_THAT(result["findings"][0]["message"].get<std::string>(), StartsWith("Thread 2"));
  EXPECT_NE(result["device"]["name"], "");
  result["findings"][0]["message"] = result["device"]["name"] = "...";
  EXPECT_EQ(result, Json::parse(R"({
    "version": 1, "device": {"kind": "cpu", "name": "..."}, "buffers": {"x": [1, 1]}, "buffers_left_out": [],
    "output": "",
    "findings": [{"kind": "out-of-bounds", "severity": "error", "file": "k.cu", "lines": [2], "array": "x", "count": 2,
                  "launch": 0, "step": 1, "threads": [{"block": [0, 0, 0], "thread": [2, 0, 0]}], "message": "..."}],
    "costs": [{"file": "k.cu", "line": 2, "shared_wavefronts": 0, "ideal_shared_wavefronts": 0, "global_sectors": 1,
               "ideal_global_sectors": 1, "atomic_turns": 0, "ideal_atomic_turns": 0, "branches": 0,
               "divergent_branches": 0}],
    "totals": {"threads": 4, "recorded_threads": 4, "costs_are_partial": false,
               "costs_are_optimised": false, "costs_are_sampled": false,
               "shared_wavefronts": 0, "ideal_shared_wavefronts": 0,
               "global_sectors": 1, "ideal_global_sectors": 1, "atomic_turns": 0, "ideal_atomic_turns": 0,
               "branches": 0, "divergent_branches": 0}})"));
}

TEST_F(Commands, JsonTellsEveryKindOfCellApart) {
  const Json result = check(R"(__device__ unsigned long long big; __device__ bool seen;
      __global__ void k(float* y, int2* p, float zero) {
        y[0] = 0.1f; y[1] = zero / zero; y[2] = -1 / zero; p->y = -7; big = ~0ull; seen = true;
        printf("n\xe9 \"%d\"\n", 3);
      })",
                            "--block 1 --arg 'y=uninit(4)' --arg 'p=uninit(1)' --arg zero=0");
  EXPECT_EQ(result.at("buffers"),
            Json::parse(R"({"y": [0.1, "nan", "-inf", null], "p": [{"x": null, "y": -7}],
                                                  "big": [18446744073709551615], "seen": [true]})"));
  EXPECT_EQ(result.at("output"), "n\ufffd \"3\"\n");
}

TEST_F(Commands, LongBuffersAreGivenOnlyWhenAskedFor) {
  const std::string flags = "--block 1 --arg 'x=zeros(65537)'";
  EXPECT_EQ(check(overrun, flags).at("buffers_left_out"), Json::array({"x"}));
  EXPECT_EQ(check(overrun, flags + " --buffer x").at("buffers").at("x").size(), 65537U);
  EXPECT_EQ(check(overrun, "--block 1 --arg 'x=zeros(65536)'").at("buffers").at("x").size(), 65536U);
}

TEST_F(Commands, ASmallBudgetRecordsLessAndStillRunsAll) {
  const Ran ran = run("warpwalk check two_pass_sum --set n=18000 --record-budget 16K --json --device cpu");
  const Json result = Json::parse(ran.out);
  EXPECT_EQ(result.at("buffers").at("total"), Json::array({161991000}));
  EXPECT_LT(result.at("totals").at("recorded_threads"), result.at("totals").at("threads"));
  EXPECT_TRUE(result.contains("not_fully_checked"));
  EXPECT_NE(ran.err, "");
}

TEST_F(Commands, TheScheduleReachesTheDevice) {
  const std::string_view last_wins = "__global__ void k(int* x) { atomicExch(x, threadIdx.x); }";
  EXPECT_EQ(check(last_wins, "--block 4 --arg x=[9] --schedule forward").at("buffers").at("x")[0], 3);
  EXPECT_EQ(check(last_wins, "--block 4 --arg x=[9] --schedule reverse").at("buffers").at("x")[0], 0);
}

TEST_F(Commands, ARecordedTraceGivesTheSameEvents) {
  const Ran direct = run("warpwalk events one_block_add --device cpu");
  EXPECT_EQ(run("warpwalk record one_block_add --device cpu -o run.wwt && warpwalk events run.wwt").out,
            direct.out);
  std::istringstream lines(direct.out);
  std::vector<int> rounds(4);
  for (std::string line; std::getline(lines, line);) {
    const Json event = Json::parse(line);
    if (event.at("kind") == "store") ++rounds.at(event.at("thread")[0]);
  }
  EXPECT_THAT(rounds, testing::ElementsAre(3, 3, 3, 2));
}

TEST_F(Commands, TheOfferedCommandWorks) {
  folder.write("my kernel.cu",
               "struct P { int a; float b[2]; };\n__global__ void k(const N* x, P p, char c, N* y) { "
               "y[threadIdx.x] = x[threadIdx.x]; }");
  const Ran refused = run("warpwalk check 'my kernel.cu' -D 'N=unsigned int' --arg c=7");
  ASSERT_THAT(refused.err, HasSubstr("Try\n  warpwalk check "));
  const Ran offered = run(refused.err.substr(refused.err.find("warpwalk check")));
  EXPECT_EQ(offered.status, 0) << offered.err;
  EXPECT_THAT(offered.out, HasSubstr("y = [5, 0, 9, 4, 7, 0, 3, 0, "));
}

TEST_F(Commands, WarningsGoToStandardError) {
  folder.write("k.cu", "__global__ void k() { int idle; }");
  const Ran ran = run("warpwalk check k.cu --block 1 --json --device cpu");
  EXPECT_THAT(ran.err, AllOf(StartsWith("k.cu:1: warning: "), HasSubstr("idle")));
  EXPECT_TRUE(Json::accept(ran.out));
}

TEST_F(Commands, UnusableInputIsStatusTwo) {
  folder.write("broken.cu", "__global__ void k() {\n  oops;\n}");
  folder.write("junk.wwt", "junk");
  expect_refusal("warpwalk check broken.cu --block 1", "broken.cu:2: ");
  expect_refusal("warpwalk check absent.cu", "absent.cu: ");
  expect_refusal("warpwalk check junk.wwt", "junk.wwt: ");
  expect_refusal("warpwalk check junk.wwt --set n=1", "finished run");
  expect_refusal("warpwalk time junk.wwt", "name its source");
  expect_refusal("warpwalk check blockdot", "did you mean 'block_dot'?");
  expect_refusal("warpwalk check broken.cu --set n=1", "--arg");
  expect_refusal("warpwalk check block_dot --device gpu --schedule 1", "its own order");
  expect_refusal("warpwalk check block_dot --buffer totl", "did you mean 'total'?");
  expect_refusal("warpwalk check", "INPUT");
  expect_refusal("warpwalk chekc block_dot", "did you mean 'check'?");
  expect_refusal("warpwalk broken.cu", "warpwalk open broken.cu");
  expect_refusal("warpwalk check block_dot --devise cpu", "did you mean '--device'?");
  expect_refusal("warpwalk check block_dot --set n=1 threads=2", "its own flag");
  expect_refusal("warpwalk record block_dot -o broken.cu", "must end in .wwt");
  expect_refusal("warpwalk record block_dot -o absent/run.wwt", "absent/run.wwt");
  expect_refusal("warpwalk list >/dev/full", "could not be written");
  expect_refusal("warpwalk open blockdot", "did you mean");
  expect_refusal("warpwalk open block_dot", "no display");
  expect_refusal("warpwalk worker \"$PWD\" </dev/null", "for the window");
}

TEST_F(Commands, ASlipInTypingIsNamed) {
  folder.write("k.cu", overrun);
  expect_refusal("warpwalk --device cpu check block_dot", "a command must come before --device");
  expect_refusal("warpwalk block_dot", "warpwalk open block_dot");
  expect_refusal("warpwalk list kernels", "takes no input");
  EXPECT_THAT(run("warpwalk grade saxpy --device cpu").err, testing::ContainsRegex(" and --[a-z-]+\n$"));
  expect_refusal("warpwalk open block_dot --view tre", "did you mean 'tree'?");
  expect_refusal("warpwalk check k", "did you mean 'k.cu'?");
  expect_refusal("warpwalk check block_dot.cu", "write block_dot");
  expect_refusal("warpwalk check k.cu -- a", "whole program");
  expect_refusal("warpwalk check k.cu --block", "--block needs a value");
  expect_refusal("warpwalk check k.cu --block 1 --block 2", "--block is given twice");
  expect_refusal("warpwalk check k.cu --block 1 --grid ''", "--grid was given an empty value");
  expect_refusal("warpwalk check k.cu --block 4x2", "16,16");
  expect_refusal("warpwalk check k.cu -D 1=2", "-D 1=2: write NAME");
  expect_refusal("warpwalk check k.cu --block 1 --arg x=1,2", "needs brackets");
  expect_refusal("warpwalk check k.cu --block 1 --arg x=d.csv", "write @d.csv");
  expect_refusal("warpwalk check k.wwt --step-limit 5", "finished run");
  EXPECT_EQ(run("warpwalk check k.cu --block 1 --arg x=[1.5]").err,
            "--arg x=[1.5]: 1.5 is not a whole number\n");
}

TEST_F(Commands, HelpIsAlsoACommand) {
  EXPECT_THAT(run("warpwalk help").out, HasSubstr("doctor"));
  EXPECT_THAT(run("warpwalk help check").out, HasSubstr("--buffer"));
  EXPECT_THAT(run("warpwalk version").out, StartsWith("warpwalk "));
}

TEST_F(Commands, WithNoGpuTheCpuDeviceStandsInButIsNeverTimed) {
  const std::string hidden = "CUDA_VISIBLE_DEVICES=-1 warpwalk ";
  const Ran ran = run(hidden + "check block_dot --json");
  EXPECT_EQ(Json::parse(ran.out).at("device").at("kind"), "cpu");
  EXPECT_THAT(ran.err, HasSubstr("CPU device"));
  EXPECT_EQ(run(hidden + "check block_dot --device gpu").status, 2);
  expect_refusal(hidden + "time block_dot --set n=17", "Timing needs an NVIDIA GPU");
}

TEST_F(Commands, WithNoGpuTimeShowsARecordedRun) {
  if (!std::filesystem::exists("assets/timings/block_dot.json"))
    GTEST_SKIP() << "no timing has been recorded";
  Json stored = Json::parse(system::read_file("assets/timings/block_dot.json"));
  stored["recorded"] = true;
  EXPECT_EQ(Json::parse(run("warpwalk time block_dot --device cpu --json").out), stored);
  EXPECT_THAT(run("warpwalk time block_dot --device cpu").out,
              HasSubstr("recorded on " + stored["device"]["name"].get<std::string>() + ", " +
                        stored["date"].get<std::string>()));
}

TEST_F(Commands, ListNamesTheCatalog) {
  const Json list = Json::parse(run("warpwalk list --json").out);
  EXPECT_EQ(list.at("kernels").at(2).at("name"), "block_dot");
  EXPECT_EQ(list.at("kernels").at(2).at("title"), "Dot product as a tree");
  for (const char* key : {"lessons", "exercises", "suites"}) EXPECT_TRUE(list.at(key).is_array());
  EXPECT_THAT(run("warpwalk list").out, HasSubstr("n=11 threads=4"));
}

TEST_F(Commands, DoctorTriesWhatItReports) {
  const Ran ran = run("warpwalk doctor");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("NVRTC 1"), HasSubstr("CPU device  ok   traced block_dot"),
                             HasSubstr("display     no ")));
}

TEST_F(Commands, AloneWithNoWindowItPrintsTheTree) {
  // A display's name may be a socket's path, and there is none at this one.
  for (const std::string display : {"", "XDG_RUNTIME_DIR=\"$PWD\" WAYLAND_DISPLAY=absent "}) {
    const Ran ran = run(display + "warpwalk");
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.err, HasSubstr(display.empty() ? "There is no display" : "The window could not start"));
    EXPECT_THAT(ran.err, HasSubstr("warpwalk explain lesson:1"));
    EXPECT_THAT(ran.out, AllOf(HasSubstr("stride 4"), HasSubstr("stride 1"), HasSubstr("332")));
  }
}

TEST_F(Commands, TheProgramLinksNoGraphicsOrDriver) {
  EXPECT_THAT(run("ldd \"$(command -v warpwalk)\" | cut -d= -f1").out,
              AllOf(HasSubstr("libc.so"), testing::Not(testing::ContainsRegex("libGL|glfw|imgui|libcuda"))));
}

}  // namespace
}  // namespace warpwalk::tests
