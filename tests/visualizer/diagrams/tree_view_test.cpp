// The Tree view of real traces.

#include <gmock/gmock.h>

#include "tests/support/run_source.hpp"
#include "tests/support/samples/layout_checks.hpp"
#include "tests/support/samples/samples.hpp"
#include "visualizer/diagrams/tree.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::Not;

diagrams::Drawing tree_at(const replay::Replay& replay, const replay::Forest& forest, std::uint32_t step,
                          diagrams::Size frame = {700, 550}) {
  return diagrams::draw_tree({replay, step, frame, {}, test_style()}, forest);
}

TEST(TreeView, FillsInRoundByRound) {
  const replay::Replay replay(trace_sample("tree_of_8"));
  const replay::Forest forest = find_trees(replay, 0);
  const std::uint32_t second_round = forest.trees[0].rows.at(2).items.at(0).step;
  EXPECT_THAT(texts_of(tree_at(replay, forest, second_round - 1)),
              testing::AllOf(Contains("13"), Not(Contains("20"))));
  EXPECT_THAT(texts_of(tree_at(replay, forest, second_round)),
              testing::AllOf(Contains("20"), Not(Contains("25"))));
}

TEST(TreeView, OnlyTheNewestEdgesAreHeavy) {
  const replay::Replay replay(trace_sample("add_of_11"));
  const diagrams::Drawing drawing = tree_at(replay, find_trees(replay, 0), replay.end_step(0) - 1);
  const auto heavy = std::ranges::count_if(drawing.shapes, [](const diagrams::Shape& shape) {
    const auto* curve = std::get_if<diagrams::Curve>(&shape);
    return curve != nullptr && curve->stroke.width > 2;
  });
  // The last round takes three elements, each by one curve from b and two from a, around b.
  EXPECT_EQ(heavy, 3 * 3);
}

TEST(TreeView, IsTidyForEverySample) {
  for (const Sample& sample : samples()) {
    const replay::Replay replay(trace_sample(sample.name));
    const replay::Forest forest = find_trees(replay, 0);
    for (const std::uint32_t step : {0U, replay.end_step(0) / 2, replay.end_step(0)}) {
      for (const diagrams::Size frame :
           {diagrams::least_frame, diagrams::Size{590, 490}, diagrams::Size{680, 570}}) {
        EXPECT_THAT(layout_faults(tree_at(replay, forest, step, frame)), testing::IsEmpty())
            << sample.name << " at step " << step << " in " << frame.width << "x" << frame.height;
      }
    }
  }
}

TEST(TreeView, AnEdgeWaitsForItsCell) {
  const replay::Replay replay(trace_source(R"(__global__ void late(int* y) {
    __shared__ int cell[2];
    cell[threadIdx.x] = threadIdx.x + y[2];
    __syncthreads();
    const int sum = cell[0] + cell[1];
    y[threadIdx.x] = sum;
  })",
                                           {1}, {2}, {zeros(3)}));
  const replay::Forest forest = find_trees(replay, 0);
  const auto curves = [&](std::uint32_t step) {
    return std::ranges::count_if(tree_at(replay, forest, step).shapes, [](const diagrams::Shape& shape) {
      return std::holds_alternative<diagrams::Curve>(shape);
    });
  };
  const std::uint32_t store = replay.end_step(0) - 1;
  EXPECT_EQ(curves(store - 1), curves(store - 2));
  EXPECT_EQ(curves(store), curves(store - 1) + 4);
  EXPECT_EQ(tree_at(replay, forest, store).motions.size(), 4);
}

}  // namespace
}  // namespace warpwalk::tests
