// The CPU device's schedules: each is repeatable, and they differ in the order of blocks, warps and lanes.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/run_source.hpp"

namespace warpwalk::tests {
namespace {

Trace tickets(devices::Schedule schedule) {
  return trace_source(R"(__global__ void k(int* next, int* ticket) {
    ticket[blockIdx.x * blockDim.x + threadIdx.x] = atomicAdd(next, 1);
  })",
                      {3}, {64}, {zeros(1), zeros(192)}, 0, {.schedule = schedule});
}

TEST(Schedules, ForwardAndReverseOrderBlocksWarpsAndLanes) {
  std::vector<double> expected = counting(192).values;
  EXPECT_EQ(final_values(tickets({devices::Schedule::Kind::forward}), "ticket"), expected);
  std::ranges::reverse(expected);
  EXPECT_EQ(final_values(tickets({devices::Schedule::Kind::reverse}), "ticket"), expected);
}

TEST(Schedules, ASeedRepeatsItsWholeTraceAndAnotherDiffers) {
  const Trace first = tickets({devices::Schedule::Kind::seeded, 1});
  EXPECT_TRUE(first == tickets({devices::Schedule::Kind::seeded, 1}));
  EXPECT_NE(final_values(first, "ticket"),
            final_values(tickets({devices::Schedule::Kind::seeded, 2}), "ticket"));
  EXPECT_THAT(final_values(first, "ticket"), testing::UnorderedElementsAreArray(counting(192).values));
}

}  // namespace
}  // namespace warpwalk::tests
