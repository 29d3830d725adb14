// What cannot be traced is refused by name and line, before anything runs.
#include <gmock/gmock.h>

#include "kernels/base/error.hpp"
#include "kernels/compiler/ptx/module.hpp"
#include "tests/support/run_source.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string refusal(const std::string& source, const TestLaunch& launch = {}) {
  return input_error_of([&] { trace_plan(plan_source(source, launch)); });
}

TEST(Refusal, NamesAnUnknownInstructionAndTheUsersLine) {
  EXPECT_THAT(refusal("__device__ void mark() {\n  asm volatile(\"pmevent 1;\");\n}\n"
                      "__global__ void k() { mark(); }"),
              AllOf(StartsWith("kernel.cu:2:"), HasSubstr("pmevent")));
}

TEST(Refusal, SparesAKernelThatOnlySharesItsFileWithOne) {
  EXPECT_EQ(refusal("__global__ void a() {}\n__global__ void b() { asm volatile(\"pmevent 1;\"); }"),
            "no error");
}

TEST(Refusal, NamesALibraryCallAtTheLineThatMakesIt) {
  EXPECT_THAT(refusal("__global__ void k() {\n  free(malloc(4));\n}"),
              AllOf(StartsWith("kernel.cu:2:"), HasSubstr("malloc")));
}

TEST(Refusal, ExplainsABarrierForTheWholeGrid) {
  EXPECT_THAT(refusal("#include <cooperative_groups.h>\n__global__ void k() {\n"
                      "  cooperative_groups::this_grid().sync();\n}"),
              AllOf(StartsWith("kernel.cu:3:"), HasSubstr("cooperative launch")));
}

TEST(Refusal, ExplainsATileOfSeveralWarpsThatNeedsReservedMemory) {
  EXPECT_THAT(refusal("#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
                      "__device__ int sum;\n__global__ void k() { sum = __reduce_add_sync(~0u, 1);\n"
                      "  cg::tiled_partition<64>(cg::this_thread_block()).sync();\n}"),
              AllOf(StartsWith("kernel.cu:5:"), HasSubstr("more than 32 threads")));
}

TEST(Refusal, SparesAGroupThatIsNotTheGrid) {
  EXPECT_EQ(refusal("#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
                    "__device__ void meet(cg::thread_group group) { group.sync(); }\n"
                    "__global__ void k() { meet(cg::this_thread_block()); }"),
            "no error");
}

TEST(Refusal, OfPtxThatIsCutShortAnywhereIsNeverACrash) {
  const std::string ptx =
      plan_source("__constant__ int c[2] = {1, 2};\n__global__ void k(int* y) { int i = c[1]; y[i] = 1; }",
                  {.arguments = {zeros(3)}})
          .code->compiled.ptx;
  std::size_t refused = 0;
  for (std::size_t length = 0; length < ptx.size(); length += 7) {
    try {
      ptx::parse(std::string_view(ptx).substr(0, length));
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, ptx.size() / 7 / 2);
}

}  // namespace
}  // namespace warpwalk::tests
