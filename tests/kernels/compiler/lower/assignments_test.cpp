// One assignment in the source is one `set`, however many moves the compiler makes of it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernels/trace/events.hpp"
#include "tests/support/run_source.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;

// "line: name = value" for a lone thread of k(int* y, int n), with n = 2.
std::vector<std::string> sets_of(const std::string& source) {
  const Trace trace = trace_source(source, {1}, {1}, {zeros(4), 2});
  const Launch& launch = trace.launches[0];
  const auto threads = warp_events(trace, launch, launch.blocks[0], 0);
  std::vector<std::string> sets;
  for (const Event& event : threads[0]) {
    if (event.kind != EventKind::set) continue;
    sets.push_back(
        fmt::format("{}: {} = {}", event.place.line, event.name, value_text(trace, launch, event.value)));
  }
  return sets;
}

TEST(Assignments, InLoopsAndBranches) {
  EXPECT_THAT(sets_of(R"(__global__ void k(int* y, int n) {
    int sum = 10;
    for (int i = 0; i < n; ++i)
      if (i == 1) sum += 5;
    *y = sum;
  })"),
              ElementsAre("2: sum = 10", "3: i = 0", "3: i = 1", "4: sum = 15", "3: i = 2"));
}

TEST(Assignments, OfCopiesChoicesTruthsAndPointers) {
  EXPECT_THAT(
      sets_of(R"(__global__ void k(int* y, int n) {
    float half = n * 0.25f;
    float copy = half;
    int chosen = n > 1 ? n + 5 : 0;
    bool small = n < 3;
    int* cell = y + n;
    *cell = small + chosen + copy;
  })"),
      ElementsAre("2: half = 0.5", "3: copy = 0.5", "4: chosen = 7", "5: small = true", "6: cell = &y[2]"));
}

TEST(Assignments, DoNotIncludeAParameterThatIsNeverUsed) {
  EXPECT_THAT(sets_of("__global__ void k(int* y, int n) { *y = 1; }"), testing::IsEmpty());
}

TEST(Assignments, ToParametersAndThroughReferences) {
  EXPECT_THAT(sets_of(R"(__device__ void grow(int& value, int by) { value += by; }
  __global__ void k(int* y, int n) {
    int total = 1;
    n *= 2;
    grow(total, n);
    *y = total;
  })"),
              testing::IsSupersetOf({"3: total = 1", "4: n = 4", "1: by = 4", "1: total = 5"}));
}

}  // namespace
}  // namespace warpwalk::tests
