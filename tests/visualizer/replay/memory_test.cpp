#include <gmock/gmock.h>

#include <algorithm>

#include "tests/visualizer/replay/replay_checks.hpp"
#include "visualizer/replay/threads.hpp"

namespace warpwalk::tests {
namespace {

double number(const replay::Cell& cell) { return to_double(cell.scalar, cell.bits); }

TEST(Memory, ACellKnowsItsValueAndWhoTouchedIt) {
  const replay::Replay replay(trace_sample("tree_of_8"));
  const replay::ArrayId cell = array_named(replay, "cell");
  EXPECT_EQ(replay.memory().cell(0, cell, 2).status, replay::CellStatus::unwritten);
  const replay::Cell third = replay.memory().cell(step_on(replay, "+=", 1), cell, 2);
  EXPECT_EQ(number(third), 13);
  EXPECT_EQ(third.writer, (replay::Touch{{0, 2}, step_on(replay, "+=", 0)}));
  EXPECT_EQ(third.reader, (replay::Touch{{0, 0}, step_on(replay, "+=", 1)}));
}

TEST(Memory, ALinesLoadsComeBeforeItsStores) {
  const replay::Replay replay(trace_sample("trees_of_128"));
  const std::vector<replay::Access> accesses = replay.memory().accesses(step_on(replay, "+="), 1);
  EXPECT_EQ(accesses.size(), 3 * 64);
  EXPECT_TRUE(std::ranges::is_sorted(accesses, {}, &replay::Access::kind));
}

TEST(Memory, ALoadThatNoRecordedOrderExplainsIsMarked) {
  // The device ran one warp's line before the other's; this replay runs them together.
  const replay::Replay replay(std::make_shared<const Trace>(trace_sample("lost_update")),
                              replay::RecordedOrder::kept_if_ordered);
  const std::vector<replay::Access> accesses = replay.memory().accesses(step_on(replay, "*total +="), 0);
  EXPECT_EQ(std::ranges::count_if(accesses, &replay::Access::differs), 32);
  EXPECT_EQ(number(replay.memory().cell(replay.end_step(0), array_named(replay, "total"), 0)),
            final_values(replay.trace(), "total").at(0));
}

TEST(Memory, ALiteralInScratchWordsIsAFloatIfItIsLoadedAsOne) {
  const replay::Replay replay(trace_source(R"(__global__ void k(float* y) {
    __shared__ unsigned words[3];
    float* floats = (float*)words;
    floats[0] = 1.5f;
    words[1] = 1069547520;
    floats[2] = 2.5f;
    y[0] = floats[0] + words[1] + floats[2];
    words[2] = 7;
  })",
                                           {1}, {1}, {zeros(1)}));
  const auto shown = [&](std::uint64_t element) {
    return number(replay.memory().cell(replay.end_step(0), array_named(replay, "words"), element));
  };
  EXPECT_EQ(shown(0), 1.5);
  EXPECT_EQ(shown(1), 1069547520);
  EXPECT_EQ(shown(2), 7);
}

TEST(Memory, AFloatInScratchWordsIsAFloat) {
  const replay::Replay replay(trace_source(R"(__global__ void k(int* y) {
    __shared__ unsigned words[2];
    ((float*)words)[0] = y[0] + 1.5f;
    words[1] = 7;
  })",
                                           {1}, {1}, {zeros(1)}));
  const auto text = [&](std::uint64_t element) {
    const replay::Cell cell = replay.memory().cell(replay.end_step(0), array_named(replay, "words"), element);
    return format_value(cell.scalar, cell.bits);
  };
  EXPECT_EQ(text(0), "1.5");
  EXPECT_EQ(text(1), "7");
}

TEST(Memory, ASkippedAccessNamesItsArrayAndElement) {
  const replay::Replay replay(trace_sample("overrun"));
  std::vector<std::int64_t> skipped;
  for (const replay::Access& access : replay.memory().accesses(step_on(replay, "curve[i] ="), 0)) {
    if (access.skipped && access.region == array_named(replay, "u").region) skipped.push_back(access.element);
  }
  EXPECT_THAT(skipped, testing::ElementsAre(-1, 6));
}

TEST(Memory, EachThreadHasItsOwnLocalArrayAndEachFieldItsOwnCell) {
  const replay::Replay replay(trace_sample("mixed"));
  const std::uint32_t last = replay.end_step(0) - 1;
  EXPECT_EQ(number(replay.memory().cell(last, array_named(replay, "own", {0, 5}), 1)), 5);
  EXPECT_EQ(number(replay.memory().cell(last, array_named(replay, "own", {0, 2}), 1)), 2);
  EXPECT_EQ(number(replay.memory().cell(last, array_named(replay, "pairs"), 1, 0)), 0.5);
  EXPECT_EQ(number(replay.memory().cell(last, array_named(replay, "pairs"), 2, 1)), 12);
  EXPECT_EQ(number(replay.memory().cell(last, array_named(replay, "y"), 3)), 7);
  // Three of its four bytes were stored.
  EXPECT_EQ(replay.memory().cell(last, array_named(replay, "y"), 4).status, replay::CellStatus::unwritten);
}

TEST(Memory, WhatUnrecordedBlocksChangeIsUnknownUntilTheLaunchEnds) {
  Trace trace = trace_two_pass_sum(48, 16);
  trace.launches[0].blocks.erase(trace.launches[0].blocks.begin() + 1);
  const replay::Replay replay(std::move(trace));
  const replay::ArrayId partial = array_named(replay, "partial");
  const std::uint32_t end = replay.end_step(0);
  EXPECT_EQ(replay.memory().cell(end - 1, partial, 1).status, replay::CellStatus::unknown);
  EXPECT_EQ(number(replay.memory().cell(end - 1, partial, 2)), 632);
  EXPECT_EQ(number(replay.memory().cell(end, partial, 1)), 376);
  EXPECT_EQ(replay.memory().cell(end, partial, 1).writer, std::nullopt);
  EXPECT_EQ(replay.memory().cell(end, array_named(replay, "cell", {1}), 0).status,
            replay::CellStatus::unknown);
  EXPECT_EQ(thread_state(replay, 3, {1, 0}).status, replay::ThreadStatus::unrecorded);
  EXPECT_EQ(number(replay.memory().cell(replay.end_step(1) - 1, array_named(replay, "total"), 0)), 1128);
}

}  // namespace
}  // namespace warpwalk::tests
