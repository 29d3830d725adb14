// The shape of clang's optimised PTX, which decides what an estimate counts.
#include <gmock/gmock.h>

#include "tests/kernels/compiler/ir/platforms.hpp"

namespace warpwalk::tests {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string optimised_ptx(const std::string& source) {
  return ClangPlatform().compile({.source = {"k.cu", source}, .build = compiler::Build::optimised}).ptx;
}

std::size_t occurrences(const std::string& text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

TEST(OptimisedPtx, UnrollsFusesAndFoldsOffsets) {
  const std::string ptx = optimised_ptx(R"(
__global__ void k(const float* __restrict__ a, float* c) {
  __shared__ float tile[16][16];
  tile[threadIdx.y][threadIdx.x] = a[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += tile[threadIdx.y][k] * tile[k][threadIdx.x];
  atomicAdd(c, sum);
})");
  EXPECT_EQ(occurrences(ptx, "fma.rn.f32"), 16);
  EXPECT_EQ(occurrences(ptx, "%tid.x"), 1);
  EXPECT_THAT(ptx, ContainsRegex(R"(ld\.shared\.f32 %r[0-9]+, \[%r[0-9]+\+960\])"));
  EXPECT_THAT(ptx, HasSubstr("ld.global.nc.f32"));
  EXPECT_THAT(ptx, HasSubstr(".loc 1 8 0\natom.global.add.f32"));
  EXPECT_THAT(ptx, Not(HasSubstr("bra")));
}

TEST(OptimisedPtx, KeepsAVectorWholeButMakesNoneOfFloats) {
  const std::string ptx = optimised_ptx(R"(
__global__ void k(float4* x, float* y) {
  const float4 v = x[threadIdx.x];
  x[threadIdx.x] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
  y[0] = v.x, y[1] = v.y;
})");
  EXPECT_EQ(occurrences(ptx, "ld.global"), 1);
  EXPECT_THAT(ptx, HasSubstr("ld.global.v4.f32"));
  EXPECT_THAT(ptx, HasSubstr("st.global.v4.f32"));
  EXPECT_EQ(occurrences(ptx, "st.global.f32"), 2);
}

TEST(OptimisedPtx, UnrollsALoopOfAnyLengthAndReadsAStructWhereItIs) {
  const std::string ptx = optimised_ptx(R"(
struct Span { float* first; int size; };
__global__ void k(Span x, float* y) {
  float most = 0;
  for (int i = 0; i < x.size; ++i) most = fmaxf(most, x.first[i]);
  y[threadIdx.x / 3] = most;
})");
  EXPECT_GE(occurrences(ptx, "ld.global.f32"), 5);
  EXPECT_THAT(ptx, Not(HasSubstr(".local")));
  EXPECT_THAT(ptx, Not(HasSubstr("div.")));
}

}  // namespace
}  // namespace warpwalk::tests
