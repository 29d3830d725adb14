#include <gmock/gmock.h>

#include "tests/support/requests.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<findings::Finding> findings_in(std::string_view source, std::string_view flags) {
  return findings::analyse(replay::Replay(trace_text(source, flags))).findings;
}

auto is_finding(const std::string& kind, std::uint32_t line, const std::string& words) {
  return AllOf(
      testing::ResultOf([](const findings::Finding& finding) { return to_string(finding.kind); }, kind),
      testing::Field(&findings::Finding::places, testing::Contains(Place{0, line})),
      testing::ResultOf(
          [](const findings::Finding& finding) { return finding.message() + finding.fix_text(); },
          HasSubstr(words)));
}

TEST(Faults, ASoundKernelHasNone) {
  const std::vector<findings::Finding> findings =
      findings::analyse(replay::Replay(trace_input("block_dot"))).findings;
  EXPECT_TRUE(findings.empty());
  EXPECT_FALSE(findings::has_error(findings));
}

TEST(Faults, EachEndOfAnArrayIsACause) {
  const auto findings = findings_in(R"(__global__ void bend(const float* u, float* curve) {
      const int i = threadIdx.x;
      curve[i] = u[i - 1] - 2 * u[i] + u[i + 1];
    })",
                                    "--block 6 --arg u=iota(6) --arg curve=uninit(6)");
  EXPECT_THAT(findings,
              ElementsAre(is_finding("out-of-bounds", 3,
                                     "Thread 0 reads `u[-1]`, but `u` has 6 elements, `u[0]` to `u[5]`."),
                          is_finding("out-of-bounds", 3, "Thread 5 reads `u[6]`")));
  EXPECT_TRUE(findings::has_error(findings));
}

TEST(Faults, AnUpdateIsOneCauseHoweverManyThreadsMakeIt) {
  const auto findings = findings_in("__global__ void k(int* x) { x[blockIdx.x * 4 + threadIdx.x] += 1; }",
                                    "--grid 3 --block 4 --arg x=zeros(6)");
  ASSERT_THAT(findings, ElementsAre(is_finding("out-of-bounds", 1, "Thread 2 of block 1 reads `x[6]`")));
  EXPECT_EQ(findings[0].array, "x");
  EXPECT_EQ(findings[0].count, 12U);
}

TEST(Faults, NameThreadsAndCellsInTwoDimensions) {
  EXPECT_THAT(
      findings_in("__global__ void k() { __shared__ int tile[2][3]; tile[threadIdx.y][threadIdx.x] = 1; }",
                  "--block 3,3"),
      ElementsAre(is_finding(
          "out-of-bounds", 1,
          "Thread (0, 2) writes `tile[2][0]`, but `tile` has 6 elements, `tile[0][0]` to `tile[1][2]`.")));
}

TEST(Faults, ForgottenSharedMemoryPointsToTheFlag) {
  EXPECT_THAT(findings_in("__global__ void k() { extern __shared__ int cell[]; cell[threadIdx.x] = 1; }",
                          "--block 2"),
              ElementsAre(is_finding("out-of-bounds", 1, "raise --shared")));
}

TEST(Faults, ANullPointer) {
  EXPECT_THAT(findings_in("__global__ void k(int* x) { *x = 1; }", "--block 1 --arg x=null"),
              ElementsAre(is_finding("out-of-bounds", 1, "writes through a null pointer")));
}

TEST(Faults, AMisalignedAccess) {
  EXPECT_THAT(
      findings_in("__global__ void k(float* x) { *(double*)(x + 1) = 1; }", "--block 1 --arg x=zeros(4)"),
      ElementsAre(is_finding("misaligned", 1, "writes 8 bytes at once from byte 4 of `x`, in `x[1]`")));
}

TEST(Faults, ALaneOutsideItsMask) {
  EXPECT_THAT(
      findings_in("__global__ void k(int* x) { x[threadIdx.x] = __shfl_sync(0x3, 1, 0); }",
                  "--block 3 --arg x=zeros(3)"),
      ElementsAre(is_finding("warp-mask", 1, "is lane 2 of its warp, but gives the mask 0x00000003")));
}

TEST(Faults, AFailedAssert) {
  EXPECT_THAT(
      findings_in("#include <cassert>\n__global__ void k() { assert(threadIdx.x < 3); }", "--block 5"),
      ElementsAre(AllOf(is_finding("assert", 2, "Thread 3 fails `assert(threadIdx.x < 3)`"),
                        testing::Field(&findings::Finding::count, 2U))));
}

TEST(Faults, AnEndlessLoop) {
  EXPECT_THAT(findings_in("__global__ void k(int* x) { for (int i = 1; i > 0; i *= 1) ++*x; }",
                          "--block 1 --arg x=[0] --step-limit 50"),
              ElementsAre(is_finding("step-limit", 1, "still looping after 50 iterations")));
}

std::vector<findings::Finding> findings_in_loop(const std::string& loop) {
  return findings_in("__global__ void k(volatile int* x, int n) { " + loop + " }",
                     "--block 1 --arg x=[0] --arg n=1000000000 --step-limit 5000");
}

TEST(Faults, ALongLoopIsToldHowToRunOn) {
  for (const char* loop :
       {"for (int i = 0; i < n; ++i) *x = i;", "for (long i = n; 0 < i; i -= 2) *x = 1;",
        "int i = 0; do *x = 1; while (++i < n / 2);", "for (int i = 0;; ++i) if (i >= n) break;",
        "for (int i = 0; i < n; ++i) if (*x == 1) break;"}) {
    EXPECT_THAT(findings_in_loop(loop),
                ElementsAre(is_finding("step-limit", 1,
                                       "may only be long.To let it run to its end, give --step-limit")))
        << loop;
  }
}

TEST(Faults, ALoopIsNotSaidToCloseInUnlessItDoes) {
  for (const char* loop :
       {"for (int i = 0; i < n; --i) *x = i;", "for (unsigned char i = 0; i < n; ++i) *x = i;",
        "for (int i = 0; i != n + 1; i += 2) *x = i;", "for (int i = 0; i < n; ++i) ++n;",
        "for (unsigned i = 3001; i > 0; i -= 2) *x = 1;", "for (int i = 0; i < n;) if (i < 9) ++i;",
        "while (n > 0) for (int i = 0; i < 4000; ++i) *x = i;"}) {
    EXPECT_THAT(findings_in_loop(loop),
                ElementsAre(is_finding("step-limit", 1, "stopped at the step limit.If the loop is meant")))
        << loop;
  }
}

TEST(Faults, NothingIsGuessedOfASourceThatClangCannotRead) {
  const std::string kernel = R"(__global__ void k(int* x) {
    const int seed = x[threadIdx.x];
    const int hash = (unsigned)seed * 1664525u;
    x[threadIdx.x] = hash;
    if (threadIdx.x == 1) return; __syncthreads(); })";
  EXPECT_THAT(findings_in(kernel + "\n#ifdef __clang__\n#error\n#endif\n", "--block 2 --arg x=fill(2,99999)"),
              ElementsAre(is_finding("early-exit", 5, "Thread 1 returns")));
}

TEST(Faults, AKernelThatMayWaitForALaterOneIsNoDeadlock) {
  const std::string program = R"(__global__ void wait_for(int* flag) { while (atomicAdd(flag, 0) == 0) {} }
    __global__ void lock(int* flag) { while (atomicCAS(flag, 0, 1) != 0) {} }
    __global__ void raise_flag(int* flag) { atomicExch(flag, 1); }
    int main(int argc, char**) {
      int* flag;
      cudaMalloc(&flag, 4);
      cudaMemset(flag, 0, 4);
      cudaStream_t streams[2];
      for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
      if (argc > 1) lock<<<2, 1>>>(flag);
      wait_for<<<1, 1, 0, streams[0]>>>(flag);
      raise_flag<<<1, 1, 0, streams[1]>>>(flag);
    })";
  const ScratchFolder folder;
  folder.write("waits.cu", program);
  const auto findings_with = [&](std::string_view flags) {
    return findings::analyse(replay::Replay(trace_input(folder.path() / "waits.cu", flags))).findings;
  };
  EXPECT_THAT(findings_with("--step-limit 200"),
              ElementsAre(is_finding("step-limit", 1, "launches run one at a time")));
  EXPECT_THAT(findings_with("--step-limit 200 -- lock"),
              ElementsAre(is_finding("deadlock", 2, "releases the lock")));
}

TEST(Faults, ADeadlockIsOneFinding) {
  EXPECT_THAT(findings_in(R"(__global__ void k() {
      if (threadIdx.x == 0) __syncwarp();
      else __syncthreads();
    })",
                          "--block 32"),
              ElementsAre(is_finding("deadlock", 2, "can never arrive")));
}

}  // namespace
}  // namespace warpwalk::tests
