#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/samples/samples.hpp"
#include "tests/visualizer/replay/replay_checks.hpp"
#include "visualizer/replay/caption.hpp"
#include "visualizer/replay/tree_text.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Two blocks of 8 threads run `body`, with t set and n = 11. x counts from 0.
class Narration : public testing::Test {
 protected:
  void run(const std::string& body, const std::string& preamble = "") {
    // The blocks write the same cells, and are to stay side by side all the same.
    replay.emplace(std::make_shared<const Trace>(trace_source(
                       preamble + "__global__ void k(const float* x, float* y, int* c, int n) {\n" +
                           "const int t = threadIdx.x;\n" + body + "\n}",
                       {2}, {8}, {counting(16), zeros(16), zeros(16), 11})),
                   replay::RecordedOrder::kept_if_ordered);
  }

  // Of block 1, following thread 3.
  replay::Caption at(const std::string& line, int nth = 0) {
    return caption_of(*replay, step_on(*replay, line, nth), 1, 4, 3);
  }
  std::string summary(const std::string& line, int nth = 0) { return at(line, nth).summary; }
  std::string description(const std::string& line, int nth = 0) { return at(line, nth).threads.at(0).text; }

  std::optional<replay::Replay> replay;
};

TEST_F(Narration, WorksOutIndexesTermByTerm) {
  run(R"(__shared__ float tile[2][TILE + pad];
         int i = blockIdx.x * blockDim.x + t;
         int r = t / TILE, q = t % TILE;
         tile[r][q + pad] = x[15 - i];
         y[i] = i < n ? 0 : 2.5f * x[i] + 1;)",
      "#define TILE 4\nconstexpr int pad = TILE / 4;\n");
  EXPECT_EQ(summary("int i"), "All 8 threads compute their own `i`, from 8 to 15.");
  EXPECT_EQ(description("int i"), "t3: i = blockIdx.x * blockDim.x + t = 1 * 8 + 3 = 11");
  EXPECT_EQ(description("int r"), "t3: r = t / TILE = 3 / 4 = 0, q = t % TILE = 3 % 4 = 3");
  EXPECT_EQ(at("tile[r]").subscripts.at(0).text, "t3: x[15 - i] = x[15 - 11] = x[4]");
  EXPECT_EQ(at("tile[r]").subscripts.at(1).text, "t3: tile[r][q + pad] = tile[0][3 + 1] = tile[0][4]");
  EXPECT_EQ(description("y[i]"), "t3: y[11] = 2.5 * 11 + 1 = 28.5");
}

TEST_F(Narration, TellsEachNumberOfAPair) {
  run(R"(__shared__ __nv_bfloat162 pairs[8];
         pairs[t] = __floats2bfloat162_rn(1.5f, -2);
         y[t] = __high2float(pairs[t]);)",
      "#include <cuda_bf16.h>\n");
  EXPECT_EQ(summary("pairs[t] ="), "All 8 threads write `pairs[0]` to `pairs[7]`.");
  EXPECT_EQ(description("pairs[t] ="), "t3: pairs[3].x = 1.5, pairs[3].y = -2");
  std::ostringstream events;
  write_events(replay->trace(), events);
  EXPECT_THAT(events.str(),
              testing::HasSubstr(R"("name": "pairs", "index": 3, "field": ".y", "value": -2.0)"));
}

TEST_F(Narration, ShowsNoWorkingThatTheTraceDoesNotBearOut) {
  run(R"(unsigned wrapped = threadIdx.x - 4;
         int pasted = t * SUM;
         int unsure = t * 0 + WIDTH * 0;
         c[t] = wrapped + pasted + unsure + twice(t);)",
      "#define SUM 1 + 1\n#ifndef WIDTH\n#define WIDTH 4\n#endif\n"
      "__device__ int twice(int n) {\nint m = n * 2;\nreturn m; }\n");
  EXPECT_EQ(description("unsigned wrapped"), "t3: wrapped = 4294967295");
  EXPECT_EQ(description("int pasted"), "t3: pasted = 4");
  EXPECT_EQ(description("int unsure"), "t3: unsure = 0");
  EXPECT_EQ(description("int m"), "t3: m = n * 2 = 3 * 2 = 6");
}

TEST_F(Narration, TellsOfTestsAndLoops) {
  run(R"(if (t < 2 || x[t] > 6) c[t] = n; else y[t] = 0;
         for (int i = t; i < n; i += 8) y[i] = x[i] + y[i];
         if (t >= 6) return;
         if (sqrtf(x[t]) > 1)
           c[0] = t;)");
  EXPECT_EQ(summary("else"),
            "Threads 2 to 6 store 0 in `y[2]` to `y[6]`. Threads 0, 1 and 7 store 11 in `c[0]`, `c[1]` and "
            "`c[7]`.");
  EXPECT_EQ(summary("for", 1),
            "Threads 0 to 2 each take the sum of an element of `x` and an element of `y`, and write `y[8]` "
            "to `y[10]`. Threads 3 to 7 leave the loop.");
  EXPECT_EQ(
      summary("for", 2),
      "Threads 0 to 2 compute their own `i`, from 16 to 18. Since `i < n` is false, they leave the loop.");
  EXPECT_EQ(
      summary("return"),
      "Threads 6 and 7 find `t >= 6` true, and have nothing more to do. Threads 0 to 5 go on to line 6.");
  EXPECT_EQ(description("return"), "t3: 3 >= 6 is false");
  EXPECT_EQ(
      summary("sqrtf"),
      "Threads 0 to 5 test a condition. Threads 0 and 1 have nothing more to do, and threads 2 to 5 go on "
      "to line 7.");
}

TEST_F(Narration, TellsOfWarpsAtomicsAndSkippedAccesses) {
  run(R"(int v = __shfl_down_sync(0xff, t, 2, 8);
         c[t] = v + __shfl_xor_sync(0xff, t, 3);
         int b = __ballot_sync(0xff, t < 3);
         atomicAdd(&c[8 + t % 2], b);
         y[t] = x[t - 1];)");
  EXPECT_EQ(summary("_down"),
            "Threads 0 to 5 take a value from the lane 2 places to their right, and set `v`. The other lanes "
            "in the shuffle get their own value back.");
  EXPECT_EQ(description("_down"), "t3: v = 5 from t5");
  EXPECT_EQ(summary("_xor"), "All 8 threads take a value from the lane whose number is theirs XOR 3.");
  EXPECT_EQ(summary("ballot"), "All 8 threads combine their values across the warp, and set `b`.");
  EXPECT_EQ(
      summary("atomicAdd"),
      "All 8 threads each add 7 to an element of `c`, atomically. Atomics on one element are serialised.");
  EXPECT_EQ(summary("y[t]"),
            "All 8 threads write `y[0]` to `y[7]`. Thread 0 tries to read `x[-1]`, out of bounds, so the "
            "read is skipped.");
  EXPECT_EQ(caption_of(*replay, 0, 0).summary,
            "`k` starts with 2 blocks of 8 threads. Each thread runs the same code, with its own blockIdx "
            "and threadIdx.");
  EXPECT_EQ(caption_of(*replay, replay->end_step(0), 0).summary,
            "`k` has finished. It leaves its results in `y` and `c`.");
}

TEST(EveryStep, HasOneOrTwoSentences) {
  for (const Sample& sample : samples()) {
    const replay::Replay replay(trace_sample(sample.name));
    for (std::uint32_t step = 0; step < replay.steps().size(); ++step) {
      EXPECT_THAT(caption_of(replay, step, 0).summary, testing::MatchesRegex(R"((([^.]|\.[^ ])+\. ?){1,2})"))
          << sample.name;
    }
  }
}

std::vector<std::size_t> remaining(Trace trace) {
  const replay::Replay replay(std::move(trace));
  std::vector<std::size_t> counts;
  for (const replay::Remainder& each : find_remainders(find_tree(replay, 0, 0))) counts.push_back(each.count);
  return counts;
}

TEST(Remainders, AreCountedOnlyInAWholeReduction) {
  EXPECT_THAT(remaining(trace_sample("tree_of_8")), ElementsAre(4, 2, 1));
  EXPECT_THAT(remaining(trace_sample("add_of_11")), IsEmpty());
  const std::string chain = R"(__global__ void k(int* x) {
    __shared__ int cell[512];
    cell[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    for (int i = 1; i < 512; ++i) {
      if (threadIdx.x == i) cell[i] += cell[i - 1];
      __syncthreads();
    }
    if (threadIdx.x == 0) x[0] = cell[511];
  })";
  EXPECT_THAT(remaining(trace_source(chain, {1}, {512}, {counting(512)})), IsEmpty());
}

}  // namespace
}  // namespace warpwalk::tests
