#include <gmock/gmock.h>

#include "kernels/base/error.hpp"
#include "tests/visualizer/replay/replay_checks.hpp"
#include "visualizer/replay/caption.hpp"
#include "visualizer/replay/navigation.hpp"
#include "visualizer/replay/threads.hpp"
#include "visualizer/replay/work_split.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

std::vector<std::uint32_t> lines_of(const replay::Replay& replay) {
  std::vector<std::uint32_t> lines;
  for (std::uint32_t step = 1; step < replay.end_step(0); ++step)
    lines.push_back(replay.steps()[step].place.line);
  return lines;
}

std::vector<std::string> labels_of(const replay::Replay& replay) {
  std::vector<std::string> labels;
  for (const replay::Mark& mark : find_marks(replay)) labels.push_back(mark.label);
  return labels;
}

std::vector<std::string> variables_of(const replay::Replay& replay, std::uint32_t step,
                                      std::uint32_t thread) {
  std::vector<std::string> texts;
  for (const replay::VariableValue& value : thread_state(replay, step, {0, thread}).variables) {
    const Variable& variable = replay.kernel(0).variables[value.variable];
    texts.push_back(variable.name + " " + format_value(variable.scalar, value.bits));
  }
  return texts;
}

std::string description(const replay::Replay& replay, const std::string& line, int nth = 0,
                        std::size_t thread = 0) {
  return caption_of(replay, step_on(replay, line, nth), 0).threads.at(thread).text;
}

TEST(Steps, ABlockOfEightFoldsAtStridesFourTwoOne) {
  const replay::Replay replay(trace_sample("tree_of_8"));
  EXPECT_THAT(lines_of(replay), ElementsAre(4, 5, 6, 7, 8, 9, 11, 7, 8, 9, 11, 7, 8, 9, 11, 7, 13));
  EXPECT_THAT(threads_of(replay, step_on(replay, "+=", 0)), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(threads_of(replay, step_on(replay, "+=", 1)), ElementsAre(0, 1));
  EXPECT_THAT(threads_of(replay, step_on(replay, "+=", 2)), ElementsAre(0));
  EXPECT_THAT(labels_of(replay), ElementsAre("load", "gap 4", "gap 2", "gap 1", "store"));
}

TEST(Steps, WarpsAndBlocksAdvanceSideBySideUnderAnySchedule) {
  for (const devices::RunOptions& options : schedules()) {
    const replay::Replay replay(trace_sample("trees_of_128", options));
    EXPECT_THAT(replay.steps(), SizeIs(2 + 3 + (7 * 4) + 2));
    EXPECT_THAT(
        warps_in(replay, step_on(replay, "+=")),
        ElementsAre(WarpLanes{0, 0, ~0U}, WarpLanes{0, 1, ~0U}, WarpLanes{1, 0, ~0U}, WarpLanes{1, 1, ~0U}));
  }
}

TEST(Steps, LanesPartAtABranchAndRejoin) {
  const replay::Replay replay(trace_sample("mixed"));
  EXPECT_THAT(threads_of(replay, step_on(replay, ".weight =")), ElementsAre(1, 4));
  EXPECT_THAT(threads_of(replay, step_on(replay, ".count =")), ElementsAre(0, 2, 3, 5, 6));
  EXPECT_THAT(threads_of(replay, step_on(replay, "if (t == 0)")), SizeIs(7));
}

TEST(Steps, ElevenElementsTakeFourThreadsThreeThreeThreeAndTwoRounds) {
  const replay::Replay replay(trace_sample("add_of_11"));
  const replay::WorkSplit work = find_work_split(replay, 0).value_or(replay::WorkSplit{});
  EXPECT_EQ(work.stride, 4);
  EXPECT_EQ(work.most_iterations, 3);
  const std::vector<std::vector<replay::Iteration>> iterations = warp_iterations(replay, work, 0, 0);
  ASSERT_THAT(iterations, ElementsAre(SizeIs(3), SizeIs(3), SizeIs(3), SizeIs(2)));
  EXPECT_THAT(iterations[3], ElementsAre(replay::Iteration{3, 3}, replay::Iteration{4, 7}));
  EXPECT_THAT(labels_of(replay), ElementsAre("iteration 1", "iteration 2", "iteration 3"));
}

TEST(Steps, ALoopOnOneLineShowsEachRoundWithItsOwnIndex) {
  const replay::Replay replay(trace_sample("add_of_11"));
  EXPECT_THAT(lines_of(replay), ElementsAre(3, 4, 5, 5, 5, 5));
  EXPECT_THAT(variables_of(replay, 4, 1), ElementsAre("first 1", "hop 4", "i 5"));
  EXPECT_EQ(description(replay, "for", 1, 1), "t1: i = 1 + 4 = 5, c[5] = 5 + 100 = 105");
}

TEST(Steps, ALoopsHeadMayTakeSeveralLines) {
  const replay::Replay replay(trace_source(R"(__global__ void k(int* x) {
    for (int width = 4;
         width > 0;
         width /= 2) {
      int twice = 2 * width;
      x[threadIdx.x] += twice;
    }
  })",
                                           {1}, {2}, {zeros(2)}));
  EXPECT_THAT(labels_of(replay), ElementsAre("width 4", "width 2", "width 1"));
}

TEST(Steps, MarksComeFromWhileLoopsUnrolledCodeAndLaunches) {
  EXPECT_THAT(labels_of(replay::Replay(trace_sample("interleaved"))),
              testing::IsSupersetOf({"reach 1", "reach 32"}));
  EXPECT_THAT(labels_of(replay::Replay(trace_sample("min_by_choice"))),
              ElementsAre("load", "line 9", "line 11", "store"));
  EXPECT_THAT(labels_of(replay::Replay(trace_two_pass_sum(8, 4))),
              ElementsAre("first_pass", "load", "stride 2", "stride 1", "store", "second_pass", "iteration 1",
                          "stride 2", "stride 1", "store"));
}

TEST(Steps, AnAtomicIsMarkedInSharedMemoryToo) {
  const replay::Replay replay(trace_source(R"(__global__ void k(int* x) {
    __shared__ int tally;
    tally = 0;
    __syncthreads();
    atomicAdd(&tally, 1);
    __syncthreads();
    *x = tally;
  })",
                                           {1}, {2}, {zeros(1)}));
  EXPECT_THAT(labels_of(replay), ElementsAre("line 3", "atomic", "store"));
}

TEST(Steps, MoveByLineByBarrierAndByLaunchInBothDirections) {
  const replay::Replay replay(trace_two_pass_sum(8, 4));
  const auto last = static_cast<std::uint32_t>(replay.steps().size() - 1);
  const auto stops = [&](replay::StepSize pace) {
    std::vector<std::uint32_t> steps{0};
    while (steps.back() != last) {
      steps.push_back(step_after(replay, steps.back(), pace));
      EXPECT_EQ(step_before(replay, steps.back(), pace), steps[steps.size() - 2]);
    }
    EXPECT_EQ(step_after(replay, last, pace), last);
    EXPECT_EQ(step_before(replay, 0, pace), 0);
    return steps;
  };
  EXPECT_THAT(stops(replay::StepSize::line), SizeIs(last + 1));
  EXPECT_THAT(stops(replay::StepSize::barrier), SizeIs(4 + (2 * 3)));
  EXPECT_THAT(stops(replay::StepSize::launch),
              ElementsAre(0, replay.end_step(0), replay.start_step(1), last));
}

TEST(Steps, ThreadsWorkWaitAndFinish) {
  const replay::Replay tree(trace_sample("tree_of_8"));
  const std::vector<replay::ThreadState> states = warp_state(tree, step_on(tree, "+=", 1), 0, 0);
  EXPECT_EQ(states[1].status, replay::ThreadStatus::active);
  EXPECT_EQ(states[2].status, replay::ThreadStatus::waiting);
  EXPECT_EQ(states[2].place.line, 11);
  EXPECT_THAT(variables_of(tree, step_on(tree, "+=", 1), 2), ElementsAre("t 2", "gap 2"));
  EXPECT_THAT(variables_of(tree, step_on(tree, "if (t == 0)"), 2), ElementsAre("t 2"));

  const replay::Replay serial(trace_sample("serial"));
  EXPECT_EQ(thread_state(serial, step_on(serial, "sum +="), {0, 5}).status, replay::ThreadStatus::finished);
}

TEST(Steps, AFailedAssertCutsItsThreadShortAndHoldsNobodyUp) {
  const replay::Replay replay(trace_source(R"(__global__ void k(int* x) {
    assert(threadIdx.x != 1);
    __syncthreads();
    x[threadIdx.x] = 1;
  })",
                                           {1}, {3}, {zeros(3)}));
  EXPECT_THAT(threads_of(replay, step_on(replay, "= 1;")), ElementsAre(0, 2));
  EXPECT_EQ(thread_state(replay, replay.end_step(0), {0, 1}).status, replay::ThreadStatus::cut_short);
  EXPECT_EQ(thread_state(replay, replay.end_step(0), {0, 2}).status, replay::ThreadStatus::finished);
}

TEST(Steps, ThreadsAtDifferentBarriersAllArriveBeforeAnyGoesOn) {
  const replay::Replay replay(trace_source(R"(__global__ void k(int* x) {
    if (threadIdx.x < 32) {
      __syncthreads();
      x[1] = x[0];
    } else {
      x[0] = 7;
      __syncthreads();
    }
  })",
                                           {1}, {64}, {zeros(2)}));
  EXPECT_LT(step_on(replay, "x[0] = 7"), step_on(replay, "x[1] ="));
  EXPECT_THAT(order_faults(replay), IsEmpty());
}

TEST(Steps, LanesMeetAtAWarpBarrierOnEitherSideOfABranch) {
  const replay::Replay replay(trace_source(R"(__global__ void k(int* x) {
    if (threadIdx.x == 0) {
      __syncwarp(3);
      x[1] = x[0];
    } else {
      x[0] = 7;
      __syncwarp(3);
    }
  })",
                                           {1}, {2}, {zeros(2)}));
  EXPECT_LT(step_on(replay, "x[0] = 7"), step_on(replay, "x[1] ="));
}

TEST(Steps, OneThreadAtATimeHoldsASpinLock) {
  for (const devices::RunOptions& options : schedules()) {
    const replay::Replay replay(trace_sample("lock", options));
    for (int holder = 0; holder < 10; ++holder) {
      EXPECT_THAT(
          warps_in(replay, step_on(replay, "*total +=", holder)),
          ElementsAre(testing::Field(&WarpLanes::lanes, testing::Truly(std::has_single_bit<LaneMask>))));
    }
  }
}

TEST(Steps, AnEndlessLoopReplaysAsFarAsItWasRecorded) {
  const replay::Replay replay(trace_source("__global__ void k(int* x) {\n while (x[0] == 0) x[1]++;\n}", {1},
                                           {1}, {zeros(2)}, 0, {.step_limit = 50}));
  EXPECT_THAT(order_faults(replay), IsEmpty());
  EXPECT_GE(replay.steps().size(), 50);
  EXPECT_EQ(thread_state(replay, replay.end_step(0), {}).status, replay::ThreadStatus::cut_short);
  EXPECT_EQ(caption_of(replay, replay.end_step(0), 0).summary, "`k` was stopped before it could finish.");
}

TEST(Steps, RecordsThatDoNotFitTheKernelAreRefused) {
  Trace trace = trace_sample("tree_of_8");
  append_record(trace.launches[0].blocks[0].warps[0], {.site = 100000, .lanes = 1});
  EXPECT_THROW(replay::Replay{trace}, InputError);
}

TEST(Captions, ShowRealValues) {
  const replay::Replay tree(trace_sample("tree_of_8"));
  EXPECT_EQ(caption_of(tree, step_on(tree, "+=", 1), 0).summary,
            "Threads 0 and 1 add the element 2 places to their right. Threads 2 to 7 skip the line.");
  EXPECT_EQ(description(tree, "+=", 1), "t0: cell[0] = 7 + 13 = 20");
  EXPECT_EQ(description(tree, "cell[t] = x", 0, 2), "t2: cell[2] = 7 from x[2]");
  EXPECT_EQ(caption_of(tree, step_on(tree, "__sync"), 0).summary,
            "All 8 threads synchronise at the barrier. None continues until all have arrived.");

  const replay::Replay shuffles(trace_sample("shuffles"));
  EXPECT_EQ(description(shuffles, "for (", 0, 1), "t1: offset = 16, v = 1 + 17 = 18");
  const replay::Replay overrun(trace_sample("overrun"));
  EXPECT_THAT(description(overrun, "curve[i] ="), testing::StartsWith("t0: cannot read u[-1], curve[0] = "));
}

TEST(Captions, LeaveOutAWorkingThatWouldNotComeOutRight) {
  const replay::Replay replay(
      trace_source("__global__ void k(const float* x, int* y) {\n y[0] = x[0] + x[1];\n}", {1}, {1},
                   {std::vector<double>{1.5, 2}, zeros(1)}));
  EXPECT_EQ(description(replay, "y[0]"), "t0: y[0] = 3");
}

}  // namespace
}  // namespace warpwalk::tests
