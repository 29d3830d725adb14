#include <gmock/gmock.h>

#include "tests/support/samples/layout_checks.hpp"
#include "tests/support/samples/samples.hpp"
#include "tests/visualizer/diagrams/staged_run.hpp"
#include "visualizer/diagrams/overlays.hpp"
#include "visualizer/diagrams/warp_steps.hpp"
#include "visualizer/replay/threads.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* branches = R"(__global__ void branches(int* y) {
  const int t = threadIdx.x;
  if (t == 3) return;
  if (t % 2 == 0)
    y[t] = 1;
  else
    y[t] = 2;
  y[t] += 10;
  if (t == 0)
    y[t] += 100;
  __syncthreads();
  y[t] += 1000;
})";

constexpr const char* exchanges = R"(__global__ void exchanges(double* y) {
  double v = y[threadIdx.x];
  v += __shfl_down_sync(0xf, v, 2, 4);
  y[threadIdx.x] = __ballot_sync(0xf, v > 3);
})";

// What each thread is said to do in the current step.
std::vector<std::string> explanations(const StagedRun& staged) {
  std::vector<std::string> found;
  for (const diagrams::Hit& hit : staged.draw(ViewKind::warps).hits) {
    if (hit.step == staged.step && hit.tooltip.starts_with('t')) found.push_back(hit.tooltip);
  }
  return found;
}

TEST(WarpsView, ShowsWhoBranchesIsMaskedOffWaitsAndEnds) {
  StagedRun staged(trace_source(branches, {1}, {4}, {zeros(4)}));
  EXPECT_EQ(explanations(staged.at_line(3)).at(3), "t3 diverges: 1 lane this way, 3 the other, and ends");
  EXPECT_EQ(explanations(staged.at_line(4)).at(0), "t0 diverges: 2 lanes this way, 1 the other");
  EXPECT_THAT(explanations(staged.at_line(5)),
              ElementsAre("t0 runs this line", "t1 is masked off while its warp runs this line",
                          "t2 runs this line", "t3 has ended"));
  EXPECT_THAT(explanations(staged.at_line(10)), ElementsAre("t0 runs this line", "t1 waits for the others",
                                                            "t2 waits for the others", "t3 has ended"));
  EXPECT_EQ(explanations(staged.at_line(11)).at(1), "t1 passes the barrier");
  EXPECT_THAT(texts_of(staged.draw(ViewKind::warps)),
              testing::IsSupersetOf({"Block 0: 4 threads in 1 warp", "y[t] += 100;", "masked off", "waits",
                                     "barrier", "ends"}));
}

TEST(WarpsView, LeadsToStepsLinesAndThreads) {
  StagedRun staged(trace_source(branches, {2}, {4}, {zeros(4)}));
  staged.selection.block = 1;
  const diagrams::Drawing drawing = staged.draw(ViewKind::warps);
  const diagrams::Hit& row = hit_about(drawing, "step 5, line 5");
  EXPECT_EQ(row.step, 4);
  EXPECT_EQ(row.line, (Place{0, 5}));
  const diagrams::Hit* lane =
      drawing.hit_at({hit_about(drawing, "t2: warp 0, lane 2").rect.centre().x, row.rect.centre().y});
  ASSERT_NE(lane, nullptr);
  EXPECT_EQ(lane->step, 4);
  EXPECT_EQ(lane->block, 1);
  EXPECT_EQ(lane->thread, 2);
}

TEST(WarpsView, SendsOneArrowForBothHalvesOfAShuffledDouble) {
  StagedRun staged(trace_source(exchanges, {1}, {4}, {counting(4)}));
  EXPECT_THAT(explanations(staged.at_line(3)),
              ElementsAre("t0 takes a value from t2", "t1 takes a value from t3",
                          "t2 takes a value from itself", "t3 takes a value from itself"));
  const diagrams::Drawing drawing = staged.draw(ViewKind::warps);
  ASSERT_EQ(drawing.motions.size(), 2);
  EXPECT_FLOAT_EQ(drawing.motions[1].path.from.x, hit_about(drawing, "t3: ").rect.centre().x);
  EXPECT_FLOAT_EQ(drawing.motions[1].path.to.x, hit_about(drawing, "t1: ").rect.centre().x);
  EXPECT_TRUE(staged.at_line(2).draw(ViewKind::warps).motions.empty());
}

TEST(WarpsView, ShowsVotes) {
  StagedRun staged(trace_source(exchanges, {1}, {4}, {counting(4)}));
  EXPECT_THAT(explanations(staged.at_line(4)),
              testing::IsSupersetOf(
                  {"t0 votes no; 3 of 4 vote yes, and ends", "t1 votes yes; 3 of 4 vote yes, and ends"}));
}

TEST(WarpsView, FollowsTheThreadAndFoldsWhenZoomedOut) {
  StagedRun staged(trace_source(branches, {1}, {1024}, {zeros(1024)}));
  staged.at_line(5).selection.thread = 1000;
  EXPECT_THAT(explanations(staged), Contains("t1000 runs this line"));
  const diagrams::ZoomArea area = staged.draw(ViewKind::warps).zoom_areas.at(0);
  EXPECT_EQ(area.shown, (diagrams::Extent{992, 32}));
  staged.selection.zooms[area.key] = {0, 1024};
  EXPECT_THAT(explanations(staged), Contains("t16 to t31: 8 running, 0 waiting"));
}

TEST(WarpsView, LeadsToAFindingThatIsOutOfSight) {
  StagedRun staged(
      trace_source("__global__ void past(int* y) {\n  y[threadIdx.x] = 1;\n}", {1}, {1024}, {zeros(1000)}));
  const diagrams::Drawing drawing = staged.draw(ViewKind::warps);
  EXPECT_THAT(texts_of(drawing), Contains("out-of-bounds, line 2"));
  EXPECT_THAT(tooltips_of(drawing), Not(Contains(HasSubstr("t1000 "))));
  EXPECT_EQ(hit_about(drawing, "Go to this finding").step, 1);
  EXPECT_EQ(hit_about(drawing, "Go to this finding").line, (Place{0, 2}));

  const diagrams::PageTurn turn = hit_about(drawing, "warp 31: t992 to t1023").turn.value();
  staged.selection.pages[turn.key] = turn.page;
  EXPECT_THAT(explanations(staged.at_line(2)), Contains("t1000 runs this line, and ends"));
  EXPECT_THAT(prose_of(staged.draw(ViewKind::banks)), HasSubstr("Lanes 8 to 31 gave a bad address"));
}

void expect_states_of_the_threads_view(Trace trace, std::uint32_t page) {
  const replay::Replay replay(std::move(trace));
  const diagrams::WarpIndex index(replay, 0);
  const std::uint32_t warp = replay.launch(0).config.warps_per_block() - 1;
  for (std::uint32_t first = 1; first < replay.end_step(0); first += page) {
    const auto steps = warp_steps(replay, index, 0, warp, first, std::min(first + page, replay.end_step(0)));
    for (std::uint32_t k = 0; k < steps.size(); ++k) {
      const std::vector<replay::ThreadState> states = warp_state(replay, first + k, 0, warp);
      for (std::uint32_t lane = 0; lane < states.size(); ++lane) {
        replay::ThreadStatus status =
            has_lane(steps[k].going_on, lane) ? replay::ThreadStatus::idle : replay::ThreadStatus::finished;
        if (has_lane(steps[k].waiting, lane)) status = replay::ThreadStatus::waiting;
        if (has_lane(steps[k].running, lane)) status = replay::ThreadStatus::active;
        ASSERT_EQ(status, states[lane].status) << "step " << first + k << ", lane " << lane;
      }
    }
  }
}

TEST(WarpSteps, AgreeWithTheThreadsView) {
  for (const char* name : {"trees_of_128", "interleaved", "lock", "votes", "shuffle_max"}) {
    SCOPED_TRACE(name);
    expect_states_of_the_threads_view(trace_sample(name), 7);
  }
}

TEST(WarpSteps, SeeAWaitPastALongLoop) {
  expect_states_of_the_threads_view(trace_source(R"(__global__ void alone(int* y) {
  if (threadIdx.x == 2) return;
  if (threadIdx.x == 0)
    for (int k = 0; k < 300; ++k) y[0] += k;
  __syncthreads();
})",
                                                 {1}, {3}, {zeros(1)}),
                                    16);
}

TEST(WarpsView, TheRingOfASelectedThreadCrossesNoLabel) {
  StagedRun staged(trace_sample("trees_of_128"));
  for (const std::uint32_t thread : {0U, 1U, 9U, 31U}) {
    staged.selection.thread = thread;
    const diagrams::Drawing drawing = staged.draw(ViewKind::warps);
    const std::vector<diagrams::Shape> rings = light_up(drawing, staged.run->replay, 0, {{{0, thread}}}, {});
    ASSERT_FALSE(rings.empty());
    for (const diagrams::Shape& shape : drawing.shapes) {
      const auto* text = std::get_if<diagrams::Text>(&shape);
      if (text == nullptr) continue;
      const diagrams::Rect words = test_style().fonts.bounds(*text);
      for (const diagrams::Shape& ring : rings) {
        const diagrams::Rect rect = std::get<diagrams::Box>(ring).rect;
        EXPECT_TRUE(!rect.overlaps(words) || (rect.x <= words.x && words.right() <= rect.right()))
            << text->text;
      }
    }
  }
}

}  // namespace
}  // namespace warpwalk::tests
