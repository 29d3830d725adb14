// Corners of PTX that the corpus does not reach. The expected values follow from the PTX manual.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "tests/support/on_both_devices.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr double infinite_result = std::numeric_limits<double>::infinity();

using InlinePtx = OnBothDevices;

TEST_P(InlinePtx, TakesConstantExpressions) {
  const Trace trace = run(R"ptx(__global__ void k(int* y, const int* x, float* f) {
    asm("mov.s32 %0, WARP_SZ - 1;" : "=r"(y[0]));
    asm("mov.s32 %0, (0xf0 & 0xcc | 0xaa) ^ 0xf0;" : "=r"(y[1]));
    asm("mov.s32 %0, 1 + 2 * 3 << 010 - 0b110;" : "=r"(y[2]));
    asm("mov.s32 %0, -7 / 2;" : "=r"(y[3]));
    asm("mov.s32 %0, -7 %% 4;" : "=r"(y[4]));
    asm("mov.s32 %0, -1 >> 60;" : "=r"(y[5]));
    asm("mov.s32 %0, -1U >> 60;" : "=r"(y[6]));
    asm("mov.s32 %0, ~0 >> 61;" : "=r"(y[7]));
    asm("ld.s32 %0, [%1 + 4 * 3 - 4];" : "=r"(y[8]) : "l"(x));
    asm("add.f32 %0, .5, -.25e+1;" : "=f"(*f));
  })ptx",
                          {.arguments = {zeros(9), counting(4), zeros(1)}});
  EXPECT_THAT(final_values(trace, "y"), ElementsAre(31, 0x1a, 28, -3, 1, -1, 15, 7, 2));
  EXPECT_THAT(final_values(trace, "f"), ElementsAre(-2));
}

TEST_P(InlinePtx, TakesAnyNumberButZeroAsTrue) {
  const Trace trace = run(R"ptx(__global__ void k(int* y) {
    asm("{ .reg .pred p; mov.pred p, 256; selp.s32 %0, 1, 0, p; }" : "=r"(y[0]));
    asm("{ .reg .pred p; setp.eq.and.s32 p, 3, 3, 2; selp.s32 %0, 1, 0, p; }" : "=r"(y[1]));
    asm("selp.s32 %0, 1, 0, 2;" : "=r"(y[2]));
    asm("selp.s32 %0, 1, 5, 0;" : "=r"(y[3]));
  })ptx",
                          {.arguments = {zeros(4)}});
  EXPECT_THAT(final_values(trace, "y"), ElementsAre(1, 1, 1, 5));
}

TEST_P(InlinePtx, KeepsDeclarationsApart) {
  const Trace trace = run(R"ptx(__global__ void k(int* y) {
    asm("{ .reg .b32 t<3>; mov.s32 t2, 7; { .reg .b32 t<2>, other; mov.s32 other, 9; mov.s32 %0, t2; } }"
        : "=r"(y[0]));
    asm("{ .local .b32 a, b[2]; st.local.b32 [a], 3; st.local.b32 [b+4], 4; ld.local.b32 %0, [a];"
        "  ld.local.b32 %1, [b+4]; }" : "=r"(y[1]), "=r"(y[2]));
    asm("{ .shared .b32 word; .shared .v2 .b32 pair; st.shared.b32 [word], 0;"
        "  st.shared.v2.b32 [pair], {5, 6}; ld.shared.b32 %0, [pair+4]; }" : "=r"(y[3]));
  })ptx",
                          {.arguments = {zeros(4)}});
  EXPECT_THAT(final_values(trace, "y"), ElementsAre(7, 3, 4, 6));
}

TEST_P(InlinePtx, FastDivisionByAHugeNumberGivesZero) {
  const Trace trace =
      run("__global__ void k(float* a, const float* b) {\n"
          "  a[threadIdx.x] = __fdividef(a[threadIdx.x], b[threadIdx.x]);\n}",
          {.block = {3},
           .arguments = {std::vector{0x1p127, 0x1p127, infinite_result},
                         std::vector{0x1p125, -0x1p127, 0x1p127}}});
  const std::vector<double> quotients = final_values(trace, "a");
  EXPECT_THAT(quotients, ElementsAre(testing::DoubleNear(4, 1e-5), 0, testing::IsNan()));
  EXPECT_TRUE(std::signbit(quotients.at(1)));
}

TEST_P(InlinePtx, GrossApproximationsOfDoublesFlushAndKeepOneWord) {
  const Trace trace = run(
      R"ptx(__global__ void k(const double* x, double* inverse, double* root, int* low) {
    const int i = threadIdx.x;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse[i]) : "d"(x[i]));
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(root[i]) : "d"(x[i]));
    low[i] = __double2loint(inverse[i]) | __double2loint(root[i]);
  })ptx",
      {.block = {3}, .arguments = {std::vector{9.0, -0x1p-1023, 0x1.8p1023}, zeros(3), zeros(3), zeros(3)}});
  EXPECT_THAT(final_values(trace, "inverse"),
              ElementsAre(testing::DoubleNear(1.0 / 9, 1e-5), -infinite_result, 0));
  EXPECT_THAT(final_values(trace, "root"),
              ElementsAre(testing::DoubleNear(1.0 / 3, 1e-5), -infinite_result, testing::Gt(0)));
  EXPECT_THAT(final_values(trace, "low"), testing::Each(0));
}

TEST_P(InlinePtx, WorksOnPairsOfShortsOnAnyCard) {
  const Trace trace = run(R"ptx(__global__ void k(unsigned* y, unsigned a, unsigned b) {
    asm("add.s16x2 %0, %1, %2;" : "=r"(y[0]) : "r"(a), "r"(b));
    asm("min.u16x2 %0, %1, %2;" : "=r"(y[1]) : "r"(a), "r"(b));
    asm("min.s16x2 %0, %1, %2;" : "=r"(y[2]) : "r"(a), "r"(b));
    asm("min.s16x2.relu %0, %1, %2;" : "=r"(y[3]) : "r"(a), "r"(b));
    asm("min.s32.relu %0, %1, -4;" : "=r"(y[4]) : "r"(a));
    asm("max.s32.relu %0, %1, -4;" : "=r"(y[5]) : "r"(a));
  })ptx",
                          {.arguments = {filled(6, 1), 0x0005ffff, 0x00030002}});
  EXPECT_THAT(final_values(trace, "y"),
              ElementsAre(0x00080001, 0x00030002, 0x0003ffff, 0x00030000, 0, 0x0005ffff));
}

WARPWALK_TEST_ON_BOTH_DEVICES(InlinePtx);

std::string inline_refusal(const std::string& ptx) {
  const std::string source =
      fmt::format(R"(__global__ void k(int* y) {{ asm volatile("{}" : : "l"(y)); }})", ptx);
  return input_error_of([&] { trace_source(source, {1}, {1}, {zeros(1)}); });
}

TEST(InlinePtxRefusal, IsGivenForWhatWouldBeMisread) {
  EXPECT_THAT(inline_refusal("{ .reg .v2 .b32 v; mov.b64 v, %0; }"), HasSubstr("mov.b64"));
  EXPECT_THAT(inline_refusal("red.global.max.noftz.v2.f16 [%0], {0, 0};"), HasSubstr("red.global.max"));
  EXPECT_THAT(inline_refusal("{ .global .s32 rows[2][2] = {{1}, {3}}; }"), HasSubstr("rows"));
  for (const std::string& constant :
       {std::string("1 / 0"), std::string("1 < 2"), std::string("1 && 2"), std::string(100, '~') + "1"})
    EXPECT_THAT(inline_refusal("st.s32 [%0], " + constant + ";"), HasSubstr("st.s32")) << constant;
}

TEST(InlinePtxRefusal, IsGivenForAKernelThatSetsItsOwnBlockSize) {
  EXPECT_THAT(input_error_of(
                  [] { trace_source("\n__global__ void __block_size__((64, 1, 1)) k() {}", {1}, {1}, {}); }),
              testing::AllOf(testing::StartsWith("kernel.cu:2:"), HasSubstr("__block_size__")));
}

TEST(InlinePtxTarget, IsAmpereWhereTheInstructionCameWithIt) {
  for (const char* ptx : {"min.ftz.NaN.f32 f, f, f", "min.ftz.f16 h, h, h", "max.ftz.f16 h, h, h",
                          "cvt.rz.relu.f16.f32 h, f", "fma.rn.ftz.relu.f16 h, h, h, h"}) {
    const std::string source =
        fmt::format(R"(__global__ void k() {{ asm volatile("{{ .reg .f32 f; .reg .b16 h; {}; }}"); }})", ptx);
    EXPECT_EQ(plan_source(source, {}).code->compiled.architecture, 80) << ptx;
  }
}

}  // namespace
}  // namespace warpwalk::tests
