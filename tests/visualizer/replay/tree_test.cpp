// The tree that data flow gives for right and wrong kernels.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernels/trace/events.hpp"
#include "tests/visualizer/replay/replay_checks.hpp"
#include "visualizer/replay/tree_text.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

class Trees : public testing::Test {
 protected:
  void grow(Trace trace, std::uint32_t launch = 0, std::uint64_t block = 0) {
    replay = std::make_unique<replay::Replay>(std::move(trace));
    tree = find_tree(*replay, launch, block);
  }

  [[nodiscard]] std::vector<std::string> labels() const {
    std::vector<std::string> all;
    all.reserve(tree.rows.size());
    for (const replay::TreeRow& row : tree.rows) all.push_back(row.label);
    return all;
  }

  [[nodiscard]] std::string value(const replay::TreeRow& row, const replay::TreeItem& item) const {
    const std::optional<TypedValue> held = value_at(*replay, tree, row, item, replay->end_step(tree.launch));
    return held ? format_value(held->scalar, held->bits) : "?";
  }

  // "cell[0] = 7 from cell[0] cell[4]", for each item of the row that ends up in memory.
  [[nodiscard]] std::vector<std::string> items(std::size_t number) const {
    const replay::TreeRow& row = tree.rows.at(number);
    std::vector<std::string> all;
    for (const replay::TreeItem& item : row.items) {
      if (!item.used) continue;
      std::vector<std::string> sources;
      for (const replay::TreeLink& link : item.links) {
        const replay::TreeRow& from = tree.rows.at(link.row);
        sources.push_back(item_name(*replay, tree, from, from.items.at(link.item).column));
      }
      std::ranges::sort(sources);
      std::string text =
          fmt::format("{} = {} from", item_name(*replay, tree, row, item.column), value(row, item));
      for (const std::string& source : sources) text += " " + source;
      all.push_back(text);
    }
    return all;
  }

  [[nodiscard]] std::vector<std::string> values(std::size_t number) const {
    std::vector<std::string> all;
    for (const replay::TreeItem& item : tree.rows.at(number).items)
      all.push_back(value(tree.rows[number], item));
    return all;
  }

  [[nodiscard]] std::vector<std::string> dead_ends() const {
    std::vector<std::string> all;
    for (const replay::TreeRow& row : tree.rows) {
      for (const replay::TreeItem& item : row.items) {
        if (item.dead_end) all.push_back(row.label + ": " + item_name(*replay, tree, row, item.column));
      }
    }
    return all;
  }

  std::unique_ptr<replay::Replay> replay;
  replay::Tree tree;
};

TEST_F(Trees, ABlockOfEightFoldsAtFourTwoOneUnderAnySchedule) {
  for (const devices::RunOptions& options : schedules()) {
    grow(trace_sample("tree_of_8", options));
    EXPECT_THAT(items(1),
                ElementsAre("cell[0] = 7 from cell[0] cell[4]", "cell[1] = 2 from cell[1] cell[5]",
                            "cell[2] = 13 from cell[2] cell[6]", "cell[3] = 3 from cell[3] cell[7]"));
    EXPECT_THAT(items(2),
                ElementsAre("cell[0] = 20 from cell[0] cell[2]", "cell[1] = 5 from cell[1] cell[3]"));
    EXPECT_THAT(items(3), ElementsAre("cell[0] = 25 from cell[0] cell[1]"));
    EXPECT_THAT(dead_ends(), IsEmpty());
  }
}

TEST_F(Trees, ArePrintedRoundByRound) {
  EXPECT_EQ(tree_text(replay::Replay(trace_sample("tree_of_8"))),
            R"(tree_sum, block 0, cell[8] in shared memory
7 additions in 3 rounds

  load   cell    3   1   7   0   4   1   6   3
    -- barrier --
  gap 4  cell    7   2  13   3   .   .   .   .
    -- barrier --
  gap 2  cell   20   5   .   .   .   .   .   .
    -- barrier --
  gap 1  cell   25   .   .   .   .   .   .   .
    -- barrier --
  store  total  25
)");
}

TEST_F(Trees, AWideRowIsPrintedAsFarAsItFits) {
  const std::string text = tree_text(replay::Replay(trace_sample("tree_of_1024")));
  EXPECT_THAT(text, testing::HasSubstr("1,023 additions in 10 rounds"));
  EXPECT_THAT(text, testing::HasSubstr("   2  and 502 more\n"));
  EXPECT_THAT(text, testing::EndsWith("total  1024\n"));
}

TEST_F(Trees, ASumOfProductsCountsOnlyItsAdditions) {
  grow(trace_source(R"(__global__ void k(const int* x, int* y) {
    __shared__ int a[2], b[2];
    a[threadIdx.x] = b[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) *y = a[0] * b[1] + a[1] * b[0];
  })",
                    {1}, {2}, {counting(2), zeros(1)}));
  EXPECT_EQ(tree.summary, "1 addition in 1 round");
}

TEST_F(Trees, ShufflesFoldAWarpAndAnAtomicJoinsTheBlocks) {
  grow(trace_sample("shuffles"), 0, 1);
  ASSERT_THAT(labels(), ElementsAre("load", "offset 16", "offset 8", "offset 4", "offset 2", "offset 1",
                                    "blocks", "atomic"));
  EXPECT_EQ(tree.space, "registers");
  EXPECT_EQ(tree.summary, "31 additions in 5 rounds");
  EXPECT_THAT(items(4),
              ElementsAre("v of t0 = 752 from v of t0 v of t2", "v of t1 = 768 from v of t1 v of t3"));
  EXPECT_THAT(values(6), ElementsAre("496", "1520", "2544"));
  EXPECT_THAT(items(7), ElementsAre("total[0] = 4560 from block 0 block 1 block 2"));
}

TEST_F(Trees, ALibrarysFloatsStayFloatsInItsScratchMemory) {
  grow(trace_sample("cub"));
  ASSERT_THAT(labels(), ElementsAre("load", "stride 1", "stride 2", "stride 4", "stride 8", "stride 16",
                                    "share", "store"));
  EXPECT_THAT(values(6), ElementsAre("496", "1520", "2544", "3568"));
  EXPECT_THAT(values(7), ElementsAre("8128"));
}

TEST_F(Trees, AtomicsMeetInBinsAndAnEmptyBinKeepsItsColumn) {
  grow(trace_sample("count_digits", {{1}, {10}, {std::vector<double>{3, 13, 7, 23}, 4, zeros(10)}}));
  ASSERT_THAT(labels(), ElementsAre("input", "atomic", "atomic"));
  EXPECT_THAT(items(1), ElementsAre("tally[3] = 3 from x[0] x[1] x[3]", "tally[7] = 1 from x[2]"));
  EXPECT_EQ(tree.rows[1].items[1].column, 7);
  EXPECT_THAT(values(2), ElementsAre("0", "0", "0", "3", "0", "0", "0", "1", "0", "0"));
}

TEST_F(Trees, ASecondLaunchGoesOnFromTheFirst) {
  grow(trace_two_pass_sum(8, 4));
  ASSERT_THAT(labels(), ElementsAre("load", "stride 2", "stride 1", "store"));
  EXPECT_THAT(values(3), ElementsAre("6", "22"));
  EXPECT_THAT(tree.notes, ElementsAre("Launch 2, `second_pass`, continues from `partial`."));

  tree = find_tree(*replay, 1, 0);
  ASSERT_THAT(labels(), ElementsAre("launch 1", "load", "stride 2", "stride 1", "store"));
  EXPECT_THAT(items(1), Contains("cell[1] = 22 from partial[1]"));
  EXPECT_THAT(items(4), ElementsAre("total[0] = 28 from cell[0]"));
}

TEST_F(Trees, AMaximumByABranchIsATreeOfComparisons) {
  for (const char* sample : {"max_by_if", "min_by_choice", "shuffle_max"}) {
    grow(trace_sample(sample));
    EXPECT_EQ(tree.summary, "7 comparisons in 3 rounds") << sample;
    EXPECT_THAT(tree.notes, IsEmpty()) << sample;
  }
}

TEST_F(Trees, OneThreadAddingEverythingTakesARoundForEachValue) {
  grow(trace_sample("serial"));
  EXPECT_EQ(tree.summary, "7 additions in 7 rounds");
}

TEST_F(Trees, ABlockOfSixLosesTwoCells) {
  grow(trace_sample("tree_of_6"));
  EXPECT_THAT(items(2), ElementsAre("cell[0] = 8 from cell[0] cell[1]"));
  EXPECT_THAT(dead_ends(), ElementsAre("gap 3: cell[2]"));
  EXPECT_THAT(tree.notes, ElementsAre("2 of 6 values never reach the result: elements 2 and 5."));
}

TEST_F(Trees, ThreeWarpsFoldedAsFourLoseTheThird) {
  grow(trace_sample("lost_warp"));
  EXPECT_THAT(dead_ends(), ElementsAre("share: per_warp[2]"));
  EXPECT_THAT(tree.notes, ElementsAre("32 of 96 values never reach the result: threads 64 to 95."));
}

TEST_F(Trees, PlainStoresToOneCellLeaveOneValue) {
  // The second warp builds on what the first one left.
  grow(trace_sample("lost_update"));
  EXPECT_THAT(tree.notes,
              ElementsAre("32 threads store to `total[0]` at once, and only one value survives."));
}

TEST_F(Trees, AnAddOfVectorsIsNoReduction) {
  grow(trace_sample("add_of_11"));
  EXPECT_EQ(tree.summary, "No reduction");
  EXPECT_THAT(items(2), Contains("c[10] = 110 from a[10] b[10]"));
}

}  // namespace
}  // namespace warpwalk::tests
