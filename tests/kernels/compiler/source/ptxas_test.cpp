// ptxas words its report differently from card to card.
#include "kernels/compiler/source/ptxas.hpp"

#include <gmock/gmock.h>

#include "kernels/compiler/source/compile.hpp"

namespace warpwalk::tests {
namespace {

TEST(Ptxas, GivesResourcesAndExcessesForEveryCard) {
  const std::string source = R"(__constant__ int table[20000];
extern "C" __global__ void k(int* x) {
  __shared__ int room[13000];
  room[x[0]] = table[x[1]];
  __syncthreads();
  x[2] = room[x[3]];
})";
  const std::string ptx =
      source::compile({.source = {"k.cu", source}, .build = compiler::Build::optimised}).ptx;
  for (const int card : {75, 86, 90, 120, 990}) {
    const source::Assembly assembly = source::assemble(ptx, card);
    EXPECT_EQ(assembly.excess_constants, 80000U) << card;
    EXPECT_THAT(assembly.errors, testing::IsEmpty()) << card;
    EXPECT_THAT(assembly.kernels.at("k"), testing::FieldsAre(testing::Gt(0U), 1U, 52000U, 0U, 0U, 0U))
        << card;
  }
}

}  // namespace
}  // namespace warpwalk::tests
