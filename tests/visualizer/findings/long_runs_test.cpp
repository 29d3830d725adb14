// The default step limit stops a loop that is only long with no finding.
#include <gmock/gmock.h>

#include "tests/support/requests.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::tests {
namespace {

// With 32 warps the limit is 131,072 iterations.
findings::Report report_on_loop(const std::string& loop) {
  const std::string source =
      "__global__ void k(int* x, int* unset, int* next, int zero) { if (threadIdx.x == 0) " + loop + " }";
  return findings::analyse(
      replay::Replay(trace_text(source,
                                "--block 1024 --arg x=[0] --arg unset=uninit(1) --arg zero=0 "
                                "--arg next=iota(200000)")));
}

TEST(LongRuns, AreNotRunToTheirEndAndAreNoError) {
  for (const char* loop :
       {"for (int i = 0; i < 2000000000; ++i) *x = i;", "for (long i = 10000000000; i != 0; --i) *x = 1;",
        "for (unsigned i = 0; i < 3000000000U; i += 4) *x = 1;",
        "for (int i = 0; i != -1; i = next[i] + 1) if (next[i] / 199999) break;",
        "for (int i = 0; i < 1 << 30; ++i) for (int j = 0; j < 1; ++j) *x = j;"}) {
    const findings::Report report = report_on_loop(loop);
    EXPECT_THAT(report.findings, testing::IsEmpty()) << loop;
    EXPECT_THAT(tally_text(report), testing::StartsWith("Not run to its end: give --step-limit")) << loop;
    EXPECT_THAT(unchecked_text(report), testing::HasSubstr("line 1")) << loop;
  }
}

TEST(LongRuns, AreErrorsIfTheyWrapOrCycleOrRunOnGarbage) {
  using enum findings::FindingKind;
  for (const auto& [loop, kind] :
       {std::pair{"for (unsigned i = 0; i < zero - 1; ++i) *x = 1;", step_limit},
        std::pair{"for (size_t i = zero - 1; i > 0; --i) *x = 1;", step_limit},
        std::pair{"for (int i = 0; i < 1 << 30; --i) *x = 1;", step_limit},
        std::pair{"for (int i = 0; next[i] != -1; i = (i + 1) % 50) *x = 1;", step_limit},
        std::pair{"for (int i = *unset; i < 4; ++i) *x = 1;", uninitialized_read}}) {
    const findings::Report report = report_on_loop(loop);
    EXPECT_THAT(report.findings, testing::ElementsAre(testing::Field(&findings::Finding::kind, kind)))
        << loop;
    EXPECT_TRUE(report.too_long.empty()) << loop;
  }
}

}  // namespace
}  // namespace warpwalk::tests
