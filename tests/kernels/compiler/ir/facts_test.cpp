// What the lowering asks of a source comes from the IR that was translated.
#include <gmock/gmock.h>

#include "tests/kernels/compiler/ir/platforms.hpp"

namespace warpwalk::tests {
namespace {

TEST(ClangsFacts, HaveReturnsSignedArithmeticAndSubscripts) {
  const compiler::CompileRequest request{.source = {"k.cu", R"(__global__ void k(int (*rows)[5], int n) {
  __shared__ int tile[2][4];
  if (n + 1u > 9) return;
  tile[1][n * -3] = rows[n][7];
})"}};
  const ClangPlatform clang;
  std::ignore = clang.compile(request);
  const compiler::SourceFacts facts = clang.facts(request)();
  const auto kernel = std::ranges::find(facts, "k", &compiler::FunctionSource::name);
  ASSERT_NE(kernel, facts.end());
  using testing::FieldsAre;
  EXPECT_TRUE(kernel->has_return);
  EXPECT_THAT(kernel->operations, testing::ElementsAre(FieldsAre(4U, true, 4U, 3U, true)));
  EXPECT_THAT(kernel->subscripts,
              testing::ElementsAre(FieldsAre(4U, 4U, "rows", 5U, 7U), FieldsAre(4U, 4U, "tile", 4U, 0U)));
}

}  // namespace
}  // namespace warpwalk::tests
