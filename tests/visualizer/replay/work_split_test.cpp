// Which element each thread takes in each iteration.

#include "visualizer/replay/work_split.hpp"

#include <gmock/gmock.h>

#include "tests/visualizer/replay/replay_checks.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using Elements = std::vector<std::int64_t>;

replay::WorkSplit work_of(const replay::Replay& replay) {
  return find_work_split(replay, 0).value_or(replay::WorkSplit{});
}

std::vector<Elements> elements_of(const replay::Replay& replay, std::uint64_t block = 0,
                                  std::uint32_t warp = 0) {
  std::vector<Elements> threads;
  for (const std::vector<replay::Iteration>& iterations :
       warp_iterations(replay, work_of(replay), block, warp)) {
    Elements& elements = threads.emplace_back();
    for (const replay::Iteration& iteration : iterations) elements.push_back(iteration.element);
  }
  return threads;
}

TEST(WorkOf, FourThreadsOnElevenElementsIsThreeThreeThreeAndTwoIterations) {
  EXPECT_THAT(elements_of(replay::Replay(trace_sample("add_of_11"))),
              ElementsAre(Elements{0, 4, 8}, Elements{1, 5, 9}, Elements{2, 6, 10}, Elements{3, 7}));
}

TEST(WorkOf, AGridStridesByItsWholeWidth) {
  const replay::Replay replay(trace_sample("add_of_300"));
  EXPECT_EQ(work_of(replay).stride, 130);
  EXPECT_THAT(elements_of(replay, 1, 2), ElementsAre(Elements{129, 259}));
}

TEST(WorkOf, UnevenHopsHasNoStride) {
  const replay::Replay replay(trace_source(
      "__global__ void k(int* x) {\n for (int i = 1; i < 9; i *= 2) x[i] = 1;\n}", {1}, {1}, {zeros(9)}));
  EXPECT_THAT(elements_of(replay), ElementsAre(Elements{1, 2, 4, 8}));
  EXPECT_EQ(work_of(replay).stride, std::nullopt);
}

TEST(WorkOf, ABoundThatTheLoopsTestReadsIsNoIteration) {
  for (const std::string loop :
       {"for (int j = start[r]; j < start[r + 1]; ++j)\n sum += entry[j];",
        "for (int j = start[r]; j < start[r + 1]; ++j) sum += entry[j];",
        "int j = start[r];\n while (j < 7 && j < start[r + 1])\n sum += entry[j++];"}) {
    const replay::Replay replay(trace_source(
        "__global__ void k(const int* start, const int* entry, int* y) {\n int r = threadIdx.x, sum = 0;\n" +
            loop + "\n y[r] = sum;\n}",
        {1}, {3}, {std::vector<double>{0, 2, 5, 7}, counting(7), zeros(3)}));
    EXPECT_THAT(elements_of(replay), ElementsAre(Elements{0, 1}, Elements{2, 3, 4}, Elements{5, 6})) << loop;
  }
}

TEST(WorkOf, ALoopThatRunsOnceDoesNotHideTheInput) {
  const replay::Replay replay(trace_source(R"(__global__ void k(const int* x, int* bins) {
    const int mine = x[threadIdx.x];
    for (int b = threadIdx.x; b < 2; b += blockDim.x) bins[b] = mine;
  })",
                                           {1}, {3}, {counting(3), zeros(2)}));
  EXPECT_EQ(array_in(replay, 0, work_of(replay).region).name, "x");
  EXPECT_THAT(elements_of(replay), ElementsAre(Elements{0}, Elements{1}, Elements{2}));
}

}  // namespace
}  // namespace warpwalk::tests
