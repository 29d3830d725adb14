// A loop may pass the default step limit while it closes in on a bound. Every kernel here ends by itself.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/kernels/run/caught.hpp"
#include "tests/support/on_both_devices.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;

// With 32 warps the limit is 131,072 rounds.
class BoundedLoops : public OnBothDevices {
 protected:
  Trace run_body(const std::string& body, devices::RunOptions options = {}) {
    constexpr const char* source = R"(
      struct Counter {{
        int at;
        __device__ bool operator!=(Counter other) const {{ return at != other.at; }}
      }};
      __device__ int leaves(int depth) {{ return depth == 0 ? 1 : leaves(depth - 1) + leaves(depth - 1); }}
      __global__ void k(int* made, int n) {{
        if (threadIdx.x != 0) return;
        int rounds = 0;
        {}
        *made = rounds;
      }})";
    options.record_budget = 1 << 16;
    return run(fmt::format(source, body), {{1}, {1024}, {zeros(1), 600'000}}, options);
  }
};

TEST_P(BoundedLoops, RunToTheirEndWhileTheyCloseIn) {
  for (const auto& [body, rounds] : std::vector<std::pair<std::string, double>>{
           {"for (int i = 0; i < n; ++i) ++rounds;", 600'000},
           {"for (size_t i = n; i != 0; i -= 2) ++rounds;", 300'000},
           {"for (float x = 0; x < n; x += 2) ++rounds;", 300'000},
           {"for (int i = 0; i < n && rounds >= 0; ++i) ++rounds;", 600'000},
           {"while (true) { if (++rounds == n) break; }", 600'000},
           {"bool go = true; while (go) { if (++rounds >= n) go = false; }", 600'000},
           {"int done = 0; while (!done) done = ++rounds >= n;", 600'000},
           {"do ++rounds; while (rounds < n);", 600'000},
           {"for (Counter c{0}; c != Counter{n}; ++c.at) ++rounds;", 600'000},
           {"for (int i = 0; i < 3; ++i) for (int j = 0; j < n / 2; ++j) ++rounds;", 900'000},
           {"for (int i = 0; i < n / 4; ++i) for (int j = 0; j < 4; ++j) ++rounds;", 600'000},
           {"for (int i = 0; i < n / 2; ++i) ++rounds; for (int j = 0; j < n / 2; ++j) ++rounds;", 600'000},
           {"for (unsigned i = 0; i < 0xFFFFE000u; i += 8192) ++rounds;", 524'287},
           {"for (size_t i = ~0UL; i > 1UL << 45; i -= 1UL << 45) ++rounds;", 524'287},
           {"for (unsigned i = n - 1; i != 0xFFFFFFFFu; --i) ++rounds;", 600'000},
           {"rounds = leaves(18);", 262'144}}) {
    const Trace trace = run_body(body);
    EXPECT_THAT(stops(trace), ElementsAre()) << body;
    EXPECT_THAT(final_values(trace, "made"), ElementsAre(rounds)) << body;
  }
}

// Only the trap, which bounds no loop, keeps these from being endless.
TEST_P(BoundedLoops, AreStoppedIfTheyGetNoNearer) {
  for (const std::string head :
       {"for (int i = 0; i < n; --i)", "for (int i = 1; i != 0; i += 2)", "for (int s = n; s >= 0; s /= 2)",
        "for (size_t i = 0; i < 1UL << 50; ++i)", "for (int i = 0xcdcdcdcd; i < 4; ++i)",
        "for (short i = 0; i < n; ++i)", "for (int s = 0; s < n; s *= 2) for (int j = 0; j < 1000; ++j)"}) {
    const Trace trace = run_body(head + "{ if (++rounds >> 22) __trap(); }");
    EXPECT_THAT(stops(trace), ElementsAre("step-limit on line 10")) << head;
  }
}

TEST_P(BoundedLoops, AreStoppedOnceTheyRunOnGarbage) {
  EXPECT_THAT(stops(run_body("for (int i = 0; i < n; ++i) rounds += made[i];")),
              ElementsAre("out-of-bounds on line 10", "step-limit on line 10"));
}

TEST_P(BoundedLoops, KeepToALimitThatIsGiven) {
  const Trace trace = run_body("for (int i = 0; i < n; ++i) ++rounds;", {.step_limit = 1001});
  ASSERT_THAT(stops(trace), ElementsAre("step-limit on line 10"));
  EXPECT_EQ(trace.launches[0].faults[0].detail, 1001U);
}

WARPWALK_TEST_ON_BOTH_DEVICES(BoundedLoops);

}  // namespace
}  // namespace warpwalk::tests
