// Bad accesses, asserts and masks are skipped and recorded, and the rest of the kernel runs.
#include <gmock/gmock.h>

#include "kernels/trace/events.hpp"
#include "tests/kernels/run/caught.hpp"
#include "tests/support/on_both_devices.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;

using Guards = OnBothDevices;

TEST_P(Guards, SkipAndRecordReadsPastBothEnds) {
  const Trace trace = run(R"(__global__ void bend(const float* u, float* curve) {
    const int i = threadIdx.x;
    curve[i] = u[i - 1] - 2 * u[i] + u[i + 1];
  })",
                          {{1}, {6}, {counting(6), unwritten(6)}});
  EXPECT_THAT(caught(trace), ElementsAre("out-of-bounds on line 3, 1 times, first by 0:0 at u-4",
                                         "out-of-bounds on line 3, 1 times, first by 0:5 at u+24"));
  EXPECT_THAT(final_values(trace, "curve"), ElementsAre(1, 0, 0, 0, 0, -6));
  const Launch& launch = trace.launches[0];
  const Event first_load = warp_events(trace, launch, launch.blocks[0], 0)[0].at(1);
  EXPECT_TRUE(first_load.skipped);
  EXPECT_EQ(first_load.index, -1);
}

TEST_P(Guards, CatchAnOverrunThatWouldLandInTheNextArray) {
  const Trace trace = run(R"(__constant__ int table[2] = {1, 2};
  __global__ void k(int* out, int two) {
    __shared__ int first[2], second[2];
    int near[2] = {1, 2}, far[2] = {3, 4};
    second[0] = 7;
    first[two] = 9;
    near[two] = 9;
    out[0] = second[0] + far[two - 2] + near[0] + table[two];
  })",
                          {{1}, {1}, {zeros(1), 2}});
  EXPECT_THAT(caught(trace), ElementsAre("out-of-bounds on line 6, 1 times, first by 0:0 at first+8",
                                         "out-of-bounds on line 7, 1 times, first by 0:0 at near+8",
                                         "out-of-bounds on line 8, 1 times, first by 0:0 at table+8"));
  EXPECT_THAT(final_values(trace, "out"), ElementsAre(11));
}

TEST_P(Guards, KeepTheArrayOfAPointerThatWentThroughMemory) {
  const Trace trace = run(R"(__global__ void k(int* a, int* b) {
    __shared__ int* kept;
    kept = a + 1000000;
    *kept = 1;
    kept[-1000000] = 5;
  })",
                          {{1}, {1}, {zeros(1), zeros(1)}});
  EXPECT_THAT(caught(trace), ElementsAre("out-of-bounds on line 4, 1 times, first by 0:0 at a+4000000"));
  EXPECT_THAT(final_values(trace, "a"), ElementsAre(5));
}

TEST_P(Guards, SurviveNullWildAndMisalignedPointers) {
  const Trace trace = run(R"(__global__ void k(float* x, int zero) {
    *(int*)(size_t)zero = 1;
    atomicAdd((int*)(0x7ffd12345678 + zero), 1);
    *(int*)((char*)x + 2) = 1;
    float4 wide = *(float4*)(x + 1);
    x[0] = 3 + wide.x;
  })",
                          {{2}, {40}, {zeros(8), 0}});
  EXPECT_THAT(caught(trace), ElementsAre("out-of-bounds on line 2, 80 times, first by 0:0",
                                         "out-of-bounds on line 3, 80 times, first by 0:0",
                                         "misaligned on line 4, 80 times, first by 0:0 at x+2",
                                         "misaligned on line 5, 80 times, first by 0:0 at x+4"));
  EXPECT_THAT(final_values(trace, "x"), ElementsAre(3, 0, 0, 0, 0, 0, 0, 0));
}

TEST_P(Guards, SizeDynamicSharedMemoryByTheLaunch) {
  const Trace trace = run(R"(__global__ void k() {
    extern __shared__ double cell[];
    cell[threadIdx.x] = 1;
  })",
                          {{1}, {8}, {}, 32});
  EXPECT_THAT(caught(trace), ElementsAre("out-of-bounds on line 3, 4 times, first by 0:4 at cell+32"));
}

TEST_P(Guards, EndOnlyTheThreadsThatFailAnAssertOrTrap) {
  const Trace trace = run(R"(__global__ void k(int* done) {
    assert(threadIdx.x != 2);
    if (threadIdx.x == 1) __trap();
    __syncthreads();
    done[threadIdx.x] = 1;
  })",
                          {{1}, {4}, {zeros(4)}});
  EXPECT_THAT(caught(trace), ElementsAre("assert on line 2, 1 times, first by 0:2",
                                         "assert on line 3, 1 times, first by 0:1"));
  EXPECT_EQ(trace.launches[0].faults[0].text, "threadIdx.x != 2");
  EXPECT_THAT(final_values(trace, "done"), ElementsAre(1, 0, 0, 1));
}

TEST_P(Guards, SkipAShuffleWhoseMaskLeavesOutItsLane) {
  const Trace trace = run(R"(__global__ void k(int* out) {
    out[threadIdx.x] = __shfl_xor_sync(0x3, threadIdx.x + 10, 1);
  })",
                          {{1}, {4}, {zeros(4)}});
  EXPECT_THAT(caught(trace), ElementsAre("outside-mask on line 2, 2 times, first by 0:2"));
  EXPECT_THAT(final_values(trace, "out"), ElementsAre(11, 10, 0, 0));
}

TEST_P(Guards, MarkWhatNothingWrote) {
  const Trace trace = run("__global__ void k(short* y) { y[threadIdx.x] = 1; }", {{1}, {2}, {unwritten(3)}});
  EXPECT_THAT(contents_after(trace, 0, 1).written, ElementsAre(1, 1, 1, 1, 0, 0));
}

TEST_P(Guards, LaunchTheLargestBlockWithAllItsSharedMemory) {
  const Trace trace = run(R"(__global__ void k(int* total) {
    __shared__ int cell[12288];
    cell[12287 - threadIdx.x] = 1;
    __syncthreads();
    int v = cell[11264 + threadIdx.x];
    for (int gap = 16; gap > 0; gap /= 2) v += __shfl_down_sync(~0u, v, gap);
    if (threadIdx.x % 32 == 0) atomicAdd(total, v);
  })",
                          {{3}, {1024}, {zeros(1)}});
  EXPECT_THAT(caught(trace), ElementsAre());
  EXPECT_THAT(final_values(trace, "total"), ElementsAre(3072));
}

WARPWALK_TEST_ON_BOTH_DEVICES(Guards);

}  // namespace
}  // namespace warpwalk::tests
