// Which element each thread takes in each round.

#include "visualizer/replay/work.hpp"

#include <gmock/gmock.h>

#include "tests/visualizer/replay/replay_checks.hpp"

namespace warpwalk {
namespace {

using testing::ElementsAre;
using Elements = std::vector<std::int64_t>;

Work work_of(const Replay& replay) { return find_work(replay, 0).value_or(Work{}); }

std::vector<Elements> elements_of(const Replay& replay, std::uint64_t block = 0, std::uint32_t warp = 0) {
  std::vector<Elements> threads;
  for (const std::vector<Round>& rounds : warp_rounds(replay, work_of(replay), block, warp)) {
    Elements& elements = threads.emplace_back();
    for (const Round& round : rounds) elements.push_back(round.element);
  }
  return threads;
}

TEST(WorkOf, FourThreadsOnElevenElementsIsThreeThreeThreeAndTwoRounds) {
  EXPECT_THAT(elements_of(Replay(trace_sample("add_of_11"))),
              ElementsAre(Elements{0, 4, 8}, Elements{1, 5, 9}, Elements{2, 6, 10}, Elements{3, 7}));
}

TEST(WorkOf, AGridStridesByItsWholeWidth) {
  const Replay replay(trace_sample("add_of_300"));
  EXPECT_EQ(work_of(replay).stride, 130);
  EXPECT_THAT(elements_of(replay, 1, 2), ElementsAre(Elements{129, 259}));
}

TEST(WorkOf, UnevenHopsHasNoStride) {
  const Replay replay(trace_source(
      "__global__ void k(int* x) {\n for (int i = 1; i < 9; i *= 2) x[i] = 1;\n}", {1}, {1}, {zeros(9)}));
  EXPECT_THAT(elements_of(replay), ElementsAre(Elements{1, 2, 4, 8}));
  EXPECT_EQ(work_of(replay).stride, std::nullopt);
}

TEST(WorkOf, ALoopThatRunsOnceDoesNotHideTheInput) {
  const Replay replay(trace_source(R"(__global__ void k(const int* x, int* bins) {
    const int mine = x[threadIdx.x];
    for (int b = threadIdx.x; b < 2; b += blockDim.x) bins[b] = mine;
  })",
                                   {1}, {3}, {counting(3), zeros(2)}));
  EXPECT_EQ(array_in(replay, 0, work_of(replay).region).name, "x");
  EXPECT_THAT(elements_of(replay), ElementsAre(Elements{0}, Elements{1}, Elements{2}));
}

}  // namespace
}  // namespace warpwalk
