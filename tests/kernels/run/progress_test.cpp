// A long launch on the CPU device reports how far it is, and its caller can stop it.
#include <gmock/gmock.h>

#include <thread>

#include "tests/support/run_source.hpp"

namespace warpwalk::tests {
namespace {

std::vector<double> shares_until_stopped(const char* source, Dim3 grid) {
  std::vector<double> shares;
  const auto goes_on = [&, caller = std::this_thread::get_id()](double share) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    shares.push_back(share);
    return shares.size() < 3;
  };
  const Trace trace = trace_source(source, grid, {256}, {zeros(1)}, 0,
                                   {.step_limit = 1U << 31, .record_budget = 10'000, .goes_on = goes_on});
  EXPECT_TRUE(trace.launches[0].stopped);
  EXPECT_THAT(trace.launches[0].faults, testing::IsEmpty());
  return shares;
}

TEST(ProgramProgress, IsAskedAboutWithinOneLongBlock) {
  EXPECT_THAT(shares_until_stopped("__global__ void k(int* x) { while (*x == 0) {} }", {40}),
              testing::ElementsAre(0, 0, 0));
}

TEST(ProgramProgress, RisesWithTheBlocksThatAreDone) {
  const std::vector<double> shares =
      shares_until_stopped("__global__ void k(int* x) { if (*x != 0) *x = 2; }", {1U << 30});
  ASSERT_EQ(shares.size(), 3U);
  EXPECT_GT(shares[2], shares[0]);
  EXPECT_LT(shares[2], 1);
}

}  // namespace
}  // namespace warpwalk::tests
