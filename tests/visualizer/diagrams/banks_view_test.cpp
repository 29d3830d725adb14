#include <gmock/gmock.h>

#include <set>

#include "tests/support/samples/layout_checks.hpp"
#include "tests/support/samples/samples.hpp"
#include "tests/visualizer/diagrams/staged_run.hpp"
#include "visualizer/diagrams/warp_requests.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr const char* patterns = R"(__global__ void patterns(float* x) {
  __shared__ float tile[32][32], padded[32][33];
  __shared__ double wide[64];
  const int t = threadIdx.x;
  tile[t][1] = t;
  padded[t][1] = t;
  wide[2 * t] = t;
  __syncthreads();
  float v = tile[3][1];
  x[t] = v;
  x[8 * t] = v + x[t + 1];
  atomicAdd(&tile[t % 2][1], 1);
  x[t + 226] = 0;
})";

StagedRun staged_patterns() { return StagedRun(trace_source(patterns, {1}, {32}, {zeros(256)})); }

std::string prose_at(StagedRun& staged, std::uint32_t line) {
  return prose_of(staged.at_line(line).draw(ViewKind::banks));
}

TEST(BanksView, WorksOutAConflictAndItsFix) {
  StagedRun staged = staged_patterns();
  EXPECT_THAT(
      prose_at(staged, 5),
      HasSubstr("32 passes where 1 would do: 32-way bank conflict Lanes 0 and 1 request words 1 and 33, and "
                "both mod 32 give bank 1. It serves one word a pass, and is asked for 32."));
  EXPECT_THAT(prose_at(staged, 6), HasSubstr("1 pass, the fewest possible: no bank conflict"));
  const diagrams::Drawing drawing = staged.draw(ViewKind::banks);
  EXPECT_THAT(prose_of(drawing), HasSubstr("Costs of the code as written"));
  const diagrams::Hit& word =
      hit_about(drawing, "padded[2][1], requested by lane 2\nword 67 mod 32 = bank 3, in pass 1");
  EXPECT_EQ(word.thread, 2);
  EXPECT_EQ(offset_of(word.cell.value().address), 268);
  ASSERT_EQ(drawing.motions.size(), 32);
  EXPECT_FLOAT_EQ(drawing.motions[2].path.to.x, word.rect.centre().x);
}

TEST(BanksView, TellsBroadcastsWideAccessesAndAtomicsApart) {
  StagedRun staged = staged_patterns();
  EXPECT_THAT(prose_at(staged, 9),
              HasSubstr("Lanes 0 to 31 read the same word: a broadcast, which is free."));
  EXPECT_THAT(prose_at(staged, 7),
              HasSubstr("4 passes where 2 would do: 2-way bank conflict Values of 8 bytes "
                        "are served 16 lanes at a time: 2 + 2 = 4 passes."));
  EXPECT_THAT(texts_of(staged.draw(ViewKind::banks)), Contains("lanes 16–31"));
  EXPECT_THAT(prose_at(staged, 12), HasSubstr("16 lanes update one element, so they are serialised."));
}

TEST(BanksView, CountsSectorsAndOpensOnTheMostWastefulAccess) {
  StagedRun staged = staged_patterns();
  EXPECT_THAT(prose_at(staged, 10), HasSubstr("4 sectors, the fewest possible"));
  EXPECT_THAT(prose_at(staged, 11),
              HasSubstr("The warp requests 32 × 4 = 128 bytes and moves 32 × 32 = 1,024, so 12.5% is used."));
  EXPECT_THAT(prose_at(staged, 11), HasSubstr("32 sectors where 4 would do: uncoalesced, 32 bytes apart"));
  const diagrams::PageTurn turn = hit_about(staged.draw(ViewKind::banks), "Show this access").turn.value();
  staged.selection.pages[turn.key] = turn.page;
  EXPECT_THAT(
      texts_of(staged.draw(ViewKind::banks)),
      testing::IsSupersetOf({"Warp 0 reads x", "5 sectors where 4 would do: not aligned to a sector"}));
  EXPECT_THAT(prose_at(staged, 13), HasSubstr("Lanes 30 and 31 gave a bad address, which was skipped."));
}

TEST(BanksView, SaysSoWhenItShowsAnotherStep) {
  StagedRun staged = staged_patterns();
  EXPECT_THAT(prose_at(staged, 4), HasSubstr("not now, but later: step 3, line 5"));
  EXPECT_THAT(prose_at(staged, 8), HasSubstr("not now, but earlier: step 5, line 7"));
  const diagrams::Drawing drawing = staged.draw(ViewKind::banks);
  EXPECT_EQ(hit_about(drawing, "The warp uses no shared").step, 4);
  EXPECT_TRUE(drawing.motions.empty());
}

TEST(BanksView, FindsTheNearestAccessAcrossALongLoop) {
  StagedRun staged(trace_source(R"(__global__ void far(int* y) {
  int v = y[0];
  for (int k = 0; k < 600; ++k)
    v ^= k;
  y[1] = v;
})",
                                {1}, {2}, {zeros(2)}));
  EXPECT_THAT(texts_of(staged.at_line(4, 290).draw(ViewKind::banks)), Contains("Warp 0 reads y"));
  EXPECT_THAT(texts_of(staged.at_line(4, 310).draw(ViewKind::banks)), Contains("Warp 0 writes y"));
}

TEST(BanksView, ExplainsAWarpWithNoAccess) {
  StagedRun staged(trace_source("__global__ void one(int* y) {\n  if (threadIdx.x == 0) *y = 1;\n}", {1},
                                {64}, {zeros(1)}));
  staged.selection.thread = 40;
  EXPECT_THAT(prose_of(staged.draw(ViewKind::banks)),
              HasSubstr("Warp 1 uses no shared or global memory in this launch"));
}

void add_costs_of_warp(const diagrams::LoadedRun& run, std::uint64_t block, std::uint32_t warp,
                       findings::LineCosts& costs) {
  std::set<std::uint32_t> seen;  // Lanes that take turns show one request in several steps.
  for (std::uint32_t step = 0; step < run.replay.steps().size(); ++step) {
    for (const diagrams::WarpRequest& request :
         requests_in(run.replay, run.warp_indexes[0], step, block, warp)) {
      if (!seen.insert(request.tick).second) continue;
      const diagrams::RequestTable table = table_of(request);
      EXPECT_EQ(request.is_shared() ? table.rows : table.columns, request.cost().actual) << "step " << step;
      findings::LineCost& line = costs[request.site->place];
      (request.is_shared() ? line.shared_wavefronts : line.global_sectors) += request.cost();
    }
  }
}

void expect_costs_of_check(Trace trace) {
  const StagedRun staged(std::move(trace));
  const LaunchConfig& config = staged.run->replay.launch(0).config;
  findings::LineCosts costs;
  for (std::uint64_t block = 0; block < config.grid.count(); ++block) {
    for (std::uint32_t warp = 0; warp < config.warps_per_block(); ++warp)
      add_costs_of_warp(*staged.run, block, warp, costs);
  }
  ASSERT_FALSE(costs.empty());
  for (const auto& [place, cost] : staged.run->report.costs) {
    EXPECT_EQ(costs[place].shared_wavefronts, cost.shared_wavefronts) << "line " << place.line;
    EXPECT_EQ(costs[place].global_sectors, cost.global_sectors) << "line " << place.line;
  }
}

TEST(BanksView, AddsUpToTheCostsThatCheckPrints) {
  expect_costs_of_check(trace_source(patterns, {1}, {32}, {zeros(256)}));
  expect_costs_of_check(trace_sample("count_digits", {{1}, {5}, {counting(600), 600, zeros(10)}}));
  for (const char* name : {"add_of_300", "interleaved", "histogram", "lock", "ticket", "mixed", "overrun"}) {
    SCOPED_TRACE(name);
    expect_costs_of_check(trace_sample(name));
  }
}

TEST(BanksView, NumbersEveryLaneAndBankInLargeType) {
  StagedRun staged(trace_source(
      "__global__ void fill() {\n __shared__ int cell[32];\n cell[threadIdx.x] = 1;\n}", {1}, {32}, {}));
  const diagrams::Drawing drawing = staged.at_line(3).draw(ViewKind::banks);
  for (int number = 0; number < 32; ++number) {
    const auto is_large = [&](const diagrams::Shape& shape) {
      const auto* text = std::get_if<diagrams::Text>(&shape);
      return text != nullptr && text->text == std::to_string(number) && text->font.size >= 15;
    };
    EXPECT_EQ(std::ranges::count_if(drawing.shapes, is_large), 2) << number;
  }
}

}  // namespace
}  // namespace warpwalk::tests
