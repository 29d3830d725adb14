// The default step limit stops a loop that is only long with no finding.
#include <gmock/gmock.h>

#include "tests/support/requests.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::tests {
namespace {

// With 32 warps the limit is 131,072 iterations.
findings::Report report_on_loop(const std::string& loop, const std::string& n = "0") {
  const std::string source =
      "__global__ void k(int* x, int* unset, int* next, int zero, unsigned n) { if (threadIdx.x == 0) " +
      loop + " }";
  return findings::analyse(
      replay::Replay(trace_text(source,
                                "--block 1024 --arg x=[0] --arg unset=uninit(1) --arg zero=0 "
                                "--arg next=iota(200000) --arg n=" +
                                    n)));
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

TEST(LongRuns, MayCrossTheWholeRangeOfTheirType) {
  for (const char* loop :
       {"for (unsigned i = 0; i < 0xFFFFFFFFu; ++i) *x = 1;",
        "{ const unsigned most = ~0U; for (unsigned i = 0; i < most; ++i) *x = 1; }",
        "{ unsigned most = ~0U; for (unsigned i = 0; most > i; ++i) *x = 1; }",
        "for (unsigned i = 0; i < 0xFFFFFFFFu - zero; ++i) *x = 1;",
        "for (unsigned i = 0; i != 0xFFFFFFFFu; ++i) *x = 1;",
        "for (unsigned i = 0xFFFFFFFFu; i > 0; --i) *x = 1;", "for (unsigned i = 0xFFFFFFFFu; i--;) *x = 1;",
        "for (int i = -2147483647 - 1; i < 2147483647; ++i) *x = 1;",
        "for (size_t i = 0; i < ~0UL; ++i) *x = 1;", "for (size_t i = ~0UL; i > 0; --i) *x = 1;",
        "for (size_t i = 0; i < ~0UL; ++i) for (int j = 0; j < 500; ++j) *x = j;"}) {
    const findings::Report report = report_on_loop(loop);
    EXPECT_THAT(report.findings, testing::IsEmpty()) << loop;
    EXPECT_EQ(unchecked_heading(report), "Not run to its end") << loop;
  }
  const findings::Report given = report_on_loop("for (unsigned i = 0; i < n; ++i) *x = 1;", "4294967295");
  EXPECT_THAT(given.findings, testing::IsEmpty());
  EXPECT_THAT(unchecked_text(given, FrontEndKind::window),
              testing::HasSubstr("To let it run to its end, use a smaller size"));
}

TEST(LongRuns, AreErrorsIfTheyWrapOrCycleOrRunOnGarbage) {
  using enum findings::FindingKind;
  for (const auto& [loop, kind] :
       {std::pair{"for (unsigned i = 0; i < zero - 1; ++i) *x = 1;", step_limit},
        std::pair{"for (unsigned i = 0; i < n - 1; ++i) *x = 1;", step_limit},
        std::pair{"for (size_t i = 0; i < size_t{n} - 1; ++i) *x = 1;", step_limit},
        std::pair{"for (unsigned i = 0; i <= 0xFFFFFFFFu; ++i) *x = 1;", step_limit},
        std::pair{"for (size_t i = ~0UL; i >= 0; --i) *x = 1;", step_limit},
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
