// The carry flag, which 128-bit arithmetic leans on.
#include <gmock/gmock.h>

#include "tests/support/on_both_devices.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;

class Carries : public OnBothDevices {};

TEST_P(Carries, DivideAProductOf128Bits) {
  const Trace trace = run(R"(__global__ void k(unsigned long long* out, unsigned long long m) {
    const unsigned __int128 small = (unsigned __int128)100 * 200, large = small << 100;
    out[0] = small % m, out[1] = small / m, out[2] = large % m, out[3] = large / m >> 100;
  })",
                          {{1}, {1}, {zeros(4), 7}});
  EXPECT_THAT(final_values(trace, "out"), ElementsAre(1, 2857, 2, 2857));
}

TEST_P(Carries, AreSetByASubtractionThatDoesNotBorrow) {
  const Trace trace = run(R"(__global__ void k(unsigned* out) {
    asm("sub.cc.u32 %0, %1, 1; addc.u32 %0, 0, 0;" : "=r"(out[threadIdx.x]) : "r"(threadIdx.x));
  })",
                          {{1}, {3}, {zeros(3)}});
  EXPECT_THAT(final_values(trace, "out"), ElementsAre(0, 1, 1));
}

TEST_P(Carries, PassFromOneHelperToTheNext) {
  const Trace trace = run(R"(
    __device__ unsigned low(unsigned a) { asm volatile("add.cc.u32 %0, %0, -1;" : "+r"(a)); return a; }
    __device__ unsigned high(unsigned a) { asm volatile("addc.u32 %0, %0, 0;" : "+r"(a)); return a; }
    __global__ void k(unsigned* out) { low(threadIdx.x); out[threadIdx.x] = high(5); })",
                          {{1}, {2}, {zeros(2)}});
  EXPECT_THAT(final_values(trace, "out"), ElementsAre(5, 6));
}

WARPWALK_TEST_ON_BOTH_DEVICES(Carries);

}  // namespace
}  // namespace warpwalk::tests
