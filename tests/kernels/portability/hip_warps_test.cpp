// HIP's warp functions are among the lanes that a warp in lock step would bring to them, in any schedule.
#include <gmock/gmock.h>

#include "tests/support/on_both_devices.hpp"

namespace warpwalk::tests {
namespace {

class HipWarps : public OnBothDevices {
 protected:
  // 40 threads run `body`, with x[t] = t. Each must leave expected(t) in `got`.
  template <typename Expected>
  static void expect_results(const std::string& body, Expected expected) {
    const run::Plan plan = plan_source(
        "#include <hip/hip_runtime.h>\n__global__ void k(int* x, int* y) {\nint t = threadIdx.x, got = 0;\n" +
            body + "\ny[t] = got;\n}",
        {{1}, {40}, {counting(40), zeros(40)}});
    Numbers wanted;
    for (int t = 0; t < 40; ++t) wanted.push_back(expected(t));
    for (std::uint64_t seed = 0; seed < (on_gpu() ? 2 : 8); ++seed) {
      const Trace trace = run(plan, {.schedule = {seed == 0 || on_gpu() ? devices::Schedule::Kind::forward
                                                                        : devices::Schedule::Kind::seeded,
                                                  seed}});
      EXPECT_THAT(trace.launches.at(0).faults, testing::IsEmpty());
      EXPECT_EQ(final_values(trace, "y"), wanted) << "seed " << seed;
    }
  }
};

TEST_P(HipWarps, VoteOnEachSideOfABranchAndAfterIt) {
  expect_results(R"(if (x[t] % 4 == 0) got = __popcll(__ballot(1)) + 100 * __all(x[t] % 2 == 0);
                    else got = __popcll(__ballot(x[t] % 2)) + 100 * __any(x[t] == 0);
                    got += 1000 * __popcll(__ballot(x[t] >= 0));)",
                 [](int t) {
                   const int lanes = t < 32 ? 32 : 8;
                   return (1000 * lanes) + (t % 4 == 0 ? 100 + (lanes / 4) : lanes / 2);
                 });
}

TEST_P(HipWarps, KeepTheRoundsOfALoopApart) {
  expect_results(R"(for (int round = 0; round < 4; ++round) {
                      if (x[t] % 4 != round) continue;
                      got = __ballot(1) >> round;
                    })",
                 [](int t) { return t < 32 ? 0x11111111 : 0x11; });
}

TEST_P(HipWarps, ShuffleInABranchBetweenBarriers) {
  expect_results(R"(__syncthreads();
                    got = x[t];
                    if (t < 8) for (int step = 4; step > 0; step /= 2) got += __shfl_xor(got + 0 * x[t], step);
                    __syncthreads();
                    if (t >= 36) return;
                    got += __shfl(x[t], 1);)",
                 [](int t) { return t >= 36 ? 0 : (t < 8 ? 28 : t) + (t < 32 ? 1 : 33); });
}

TEST_P(HipWarps, WaitForLanesAtACallWithAMask) {
  expect_results(R"(if (t < 16) { if (t % 2) got = __popcll(__ballot(1)); got = __shfl_sync(0xffff, got, 1); }
                    got += 100 * __popcll(__ballot(x[t] >= 0));)",
                 [](int t) { return (t < 16 ? 8 : 0) + (t < 32 ? 3200 : 800); });
}

WARPWALK_TEST_ON_BOTH_DEVICES(HipWarps);

}  // namespace
}  // namespace warpwalk::tests
