// Threads that wait for each other get on, and those that would wait for ever are stopped.
#include <gmock/gmock.h>

#include "tests/kernels/run/caught.hpp"
#include "tests/support/on_both_devices.hpp"

namespace warpwalk::tests {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

// These kernels end with or without a guard. On a new kind of GPU, run them before the Endless ones.
using Bounded = OnBothDevices;

constexpr const char* counted_loop = R"(__global__ void k(int* out, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) sum += 1;
  out[threadIdx.x] = sum;
})";

TEST_P(Bounded, LoopMayUseTheWholeStepLimit) {
  const Trace trace = run(counted_loop, {{1}, {2}, {zeros(2), 100}}, {.step_limit = 100});
  EXPECT_FALSE(trace.launches[0].stopped);
  EXPECT_THAT(final_values(trace, "out"), ElementsAre(100, 100));
}

TEST_P(Bounded, LoopIsStoppedOneRoundPastTheStepLimit) {
  run::Plan plan = plan_source(counted_loop, {{1}, {2}, {zeros(2), 101}});
  plan.launches.push_back(plan.launches[0]);
  const Trace trace = run(plan, {.step_limit = 100});
  ASSERT_EQ(trace.launches.size(), 1U);
  EXPECT_TRUE(trace.launches[0].stopped);
  EXPECT_THAT(stops(trace), ElementsAre("step-limit on line 3"));
  EXPECT_EQ(trace.launches[0].faults[0].detail, 100U);
  EXPECT_THAT(final_values(trace, "out"), ElementsAre(0, 0));
  EXPECT_THAT(trace.notices, ElementsAre(HasSubstr("launches after it were not made")));
}

// Only a GPU's timer starts so high. There the loop takes 25 s, in iterations too slow to reach the limit.
TEST_P(Bounded, LaunchThatOnlyRunsOutOfTimeIsOnlyLong) {
  const Trace trace = run(R"(#define FOUR(call) call; call; call; call
    __device__ long now() { long ns; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns)); return ns; }
    __global__ void k(unsigned* count) {
      for (const long start = now(); start > 1L << 36 && now() - start < 25000000000;) {
        FOUR(FOUR(atomicAdd(count, 1)));
      }
    })",
                          {{1}, {1024}, {zeros(1)}}, {.step_limit = 4'000'000, .record_budget = 1 << 20});
  ASSERT_EQ(trace.launches[0].stopped, on_gpu());
  EXPECT_EQ(trace.launches[0].faults.empty(), !on_gpu());
  for (const Fault& fault : trace.launches[0].faults) EXPECT_EQ(trend_of(fault), LoopTrend::slow);
}

TEST_P(Bounded, StopReleasesThreadsAtBarriersAndShuffles) {
  const Trace trace = run(R"(__global__ void k(int* out, int n) {
    if (threadIdx.x == 0) for (int i = 0; i < n; ++i) out[1] = i;
    if (threadIdx.x < 32) __shfl_sync(~0u, 1, 0);
    __syncthreads();
    out[0] = 1;
  })",
                          {{1}, {96}, {zeros(2), 5000}}, {.step_limit = 1000});
  EXPECT_THAT(stops(trace), ElementsAre("step-limit on line 2"));
  EXPECT_THAT(final_values(trace, "out"), ElementsAre(0, 1000));
}

TEST_P(Bounded, LanesMeetFromDifferentSitesAfterALongWait) {
  const Trace trace = run(R"(__global__ void k(int* out, int n) {
    int v = threadIdx.x;
    if (v == 3) return;
    if (v == 0) {
      for (int i = 0; i < n; ++i) v += 1;
      v = __shfl_sync(~0u, v, 2);
    } else {
      v = __shfl_sync(~0u, v, 0);
    }
    out[threadIdx.x] = v;
  })",
                          {{1}, {4}, {zeros(4), 30000}});
  EXPECT_THAT(caught(trace), ElementsAre());
  EXPECT_THAT(final_values(trace, "out"), ElementsAre(2, 30000, 30000, 0));
}

TEST_P(Bounded, LanesAtDifferentWarpOperationsAreADeadlock) {
  const Trace trace = run(R"(__global__ void k(int* out) {
    if (threadIdx.x < 16) __syncwarp(); else out[0] = __shfl_sync(~0u, 1, 31);
  })",
                          {{1}, {32}, {zeros(1)}});
  EXPECT_TRUE(trace.launches[0].stopped);
  EXPECT_THAT(stops(trace), testing::AllOf(testing::Not(testing::IsEmpty()), Each("deadlock on line 2")));
}

TEST_P(Bounded, ThreadsAtDifferentBarriersPassTogether) {
  const Trace trace = run(R"(__global__ void k(int* out) {
    if (threadIdx.x == 5) return;
    if (threadIdx.x % 2) { __syncthreads(); out[0] = 1; } else { out[1] = __syncthreads_count(1); }
  })",
                          {{1}, {40}, {zeros(2)}});
  EXPECT_THAT(caught(trace), ElementsAre());
  EXPECT_THAT(final_values(trace, "out"), ElementsAre(1, 20));
}

TEST_P(Bounded, RecursionTooDeepIsStopped) {
  const char* source = R"(__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
  __global__ void k(int* out, int n) { *out = depth(n); })";
  EXPECT_THAT(final_values(run(source, {{1}, {1}, {zeros(1), 100}}), "out"), ElementsAre(100));
  EXPECT_THAT(stops(run(source, {{1}, {1}, {zeros(1), 100000}})), ElementsAre("step-limit on line 1"));
}

WARPWALK_TEST_ON_BOTH_DEVICES(Bounded);

// Only a guard, or another thread, ends these.
using Endless = OnBothDevices;

TEST_P(Endless, TreeLoopThatNeverEndsIsStoppedAndItsStartKept) {
  const Trace trace = run(R"(__global__ void k(int* out) {
    __shared__ int cell[64];
    cell[threadIdx.x] = 1;
    for (int gap = 32; gap >= 0; gap /= 2) {
      __syncthreads();
      if (threadIdx.x < gap) cell[threadIdx.x] += cell[threadIdx.x + gap];
    }
    *out = cell[0];
  })",
                          {{5000}, {64}, {zeros(1)}});
  EXPECT_THAT(stops(trace), ElementsAre("step-limit on line 4"));
  EXPECT_THAT(trace.notices, testing::Contains(HasSubstr("keeps only how it began")));
  const RecordedBlock& block = trace.launches[0].blocks.at(0);
  EXPECT_FALSE(block.complete);
  EXPECT_THAT(block.warps[0].size(), testing::AllOf(testing::Gt(0U), testing::Lt(100'000U)));
}

TEST_P(Endless, LockThatIsNeverReleasedIsStopped) {
  const Trace trace = run(R"(__global__ void k(int* lock) {
    while (atomicCAS(lock, 0, 1) != 0) {}
  })",
                          {{4}, {64}, {zeros(1)}}, {.step_limit = 2000});
  ASSERT_THAT(stops(trace), ElementsAre("step-limit on line 2"));
  EXPECT_LT(trend_of(trace.launches[0].faults[0]), LoopTrend::slow);
}

TEST_P(Endless, WarpBarrierAgainstBlockBarrierIsADeadlock) {
  const Trace trace = run(R"(__global__ void k(int* out) {
    if (threadIdx.x < 16) __syncwarp();
    __syncthreads();
    *out = 1;
  })",
                          {{2}, {64}, {zeros(1)}});
  EXPECT_THAT(stops(trace), ElementsAre("deadlock on line 2"));
  EXPECT_THAT(final_values(trace, "out"), ElementsAre(0));
  EXPECT_THAT(trace.notices, ElementsAre());
}

TEST_P(Endless, SpinLockLetsEveryLaneOfEveryBlockIn) {
  const run::Plan plan = plan_source(R"(__global__ void k(int* lock, volatile int* count) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *count = *count + 1;
    __threadfence();
    atomicExch(lock, 0);
  })",
                                     {{3}, {65}, {zeros(1), zeros(1)}});
  for (const devices::Schedule::Kind kind :
       {devices::Schedule::Kind::forward, devices::Schedule::Kind::reverse,
        devices::Schedule::Kind::seeded}) {
    EXPECT_THAT(final_values(run(plan, {.schedule = {kind, 7}}), "count"), ElementsAre(195));
  }
}

TEST_P(Endless, FirstBlockMayWaitForTheLast) {
  const Trace trace = run(R"(__global__ void k(volatile int* flag, int* out) {
    if (blockIdx.x == 0) { while (*flag == 0) {} *out = *flag; }
    if (blockIdx.x == gridDim.x - 1) *flag = 7;
  })",
                          {{3000}, {1}, {zeros(1), zeros(1)}});
  EXPECT_THAT(final_values(trace, "out"), ElementsAre(7));
}

TEST_P(Endless, EveryBlockMayWaitForAllTheOthers) {
  const Trace trace = run(R"(__global__ void k(int* arrived, int* spins) {
    atomicAdd(arrived, 1);
    while (*(volatile int*)arrived < gridDim.x * blockDim.x) spins[blockIdx.x] = 1;
  })",
                          {{4}, {33}, {zeros(1), zeros(4)}});
  EXPECT_THAT(caught(trace), ElementsAre());
  EXPECT_THAT(final_values(trace, "arrived"), ElementsAre(132));
}

WARPWALK_TEST_ON_BOTH_DEVICES(Endless);

}  // namespace
}  // namespace warpwalk::tests
