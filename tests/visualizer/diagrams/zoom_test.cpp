// Threads, Memory and Tree in two and three dimensions, at every zoom, and in motion.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "tests/support/run_source.hpp"
#include "tests/support/samples/layout_checks.hpp"
#include "tests/visualizer/diagrams/staged_run.hpp"
#include "visualizer/diagrams/overlays.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr const char* fold_each_block = R"(__global__ void fold(const int* x, int* sums) {
  __shared__ int cell[1024];
  const int t = threadIdx.x;
  cell[t] = x[blockIdx.x * blockDim.x + t];
  for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
    __syncthreads();
    if (t < gap)
      cell[t] += cell[t + gap];
  }
  if (t == 0) sums[blockIdx.x] = cell[0];
})";

constexpr const char* turn = R"(__global__ void turn(const int* in, int* out, int width, int height) {
  __shared__ int tile[16][17];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[(blockIdx.y * 16 + y) * width + blockIdx.x * 16 + x];
  __syncthreads();
  out[(blockIdx.x * 16 + y) * height + blockIdx.y * 16 + x] = tile[x][y];
})";

constexpr const char* volume = R"(__global__ void volume(const float* u, float* v, int width, int height) {
  __shared__ float2 brick[3][2][5];
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int i = ((blockIdx.z * blockDim.z + threadIdx.z) * height + y) * width + x;
  brick[threadIdx.z % 3][threadIdx.y % 2][threadIdx.x % 5].y = 1;
  v[i] = u[i - 1] + u[i + 1];
})";

StagedRun turned(int width, int height) {
  const auto size = static_cast<std::size_t>(width) * height;
  return StagedRun(
      trace_source(turn, {static_cast<std::uint32_t>(width / 16), static_cast<std::uint32_t>(height / 16)},
                   {16, 16}, {counting(size), unwritten(size), width, height}));
}

StagedRun filled_volume(Dim3 grid, Dim3 block) {
  const std::size_t size = grid.count() * block.count();
  return StagedRun(trace_source(volume, grid, block,
                                {counting(size), unwritten(size), static_cast<int>(grid.x * block.x),
                                 static_cast<int>(grid.y * block.y)}));
}

// `right` is the next in the row of `first`, and `below` the next in its column.
void expect_table(const diagrams::Drawing& drawing, const char* first, const char* right, const char* below) {
  const diagrams::Rect corner = hit_about(drawing, first).rect;
  EXPECT_EQ(hit_about(drawing, right).rect.y, corner.y) << right;
  EXPECT_GT(hit_about(drawing, right).rect.x, corner.x) << right;
  EXPECT_EQ(hit_about(drawing, below).rect.x, corner.x) << below;
  EXPECT_NEAR(hit_about(drawing, below).rect.y, corner.bottom() + 6, 7) << below;
}

// The hits that say that they are marked, and have the mark in their corner.
std::vector<diagrams::Hit> flagged(const diagrams::Drawing& drawing) {
  std::vector<diagrams::Hit> hits;
  for (const diagrams::Hit& hit : drawing.hits) {
    const auto is_on_it = [&](const diagrams::Shape& shape) {
      const auto* flag = std::get_if<diagrams::Triangle>(&shape);
      return flag != nullptr && flag->fill == test_style().theme.error &&
             hit.rect.inset(-10, -1).contains(flag->b);
    };
    if (hit.tooltip.find("arked by a finding") != std::string::npos &&
        std::ranges::any_of(drawing.shapes, is_on_it))
      hits.push_back(hit);
  }
  return hits;
}

// From the whole down to one thing, at both ends and in between, and then past all bounds.
std::vector<diagrams::Extent> zooms_of(double total) {
  std::vector<diagrams::Extent> zooms{{-5, total * 3}, {total * 2, 0}};
  for (int level = 0; std::pow(3.3, level) < total * 3.3; ++level) {
    const double count = std::max(total / std::pow(3.3, level), 1.0);
    for (const double place : {0.0, 0.37, 1.0}) zooms.push_back({place * (total - count), count});
  }
  return zooms;
}

template <typename Check>
void at_every_zoom(StagedRun& run, ViewKind kind, std::uint32_t step, diagrams::Size frame, Check check) {
  SCOPED_TRACE(fmt::format("{} in {}x{}", to_string(kind), frame.width, frame.height));
  const diagrams::Drawing plain = run.draw(kind, step, frame);
  check(plain);
  std::set<std::string> keys;
  for (const diagrams::ZoomArea& area : plain.zoom_areas) {
    if (!keys.insert(area.key).second) continue;
    for (const diagrams::Extent zoom : zooms_of(area.total)) {
      if (testing::Test::HasFailure()) return;
      SCOPED_TRACE(fmt::format("{} from {} for {}", area.key, zoom.first, zoom.count));
      run.selection.zooms = {{area.key, zoom}};
      const diagrams::Drawing drawing = run.draw(kind, step, frame);
      EXPECT_THAT(drawing.zoom_areas, Contains(testing::Field(&diagrams::ZoomArea::key, area.key)))
          << "there is no way back";
      check(drawing);
    }
  }
  run.selection.zooms.clear();
}

void expect_tidy_at_every_zoom(StagedRun run, std::uint32_t line) {
  const LaunchConfig& config = run.replay().launch(0).config;
  run.selection = {config.grid.count() - 1, static_cast<std::uint32_t>(config.block.count() - 1)};
  for (const diagrams::Size frame : {diagrams::least_frame, diagrams::Size{553, 401},
                                     diagrams::Size{1213, 391}, diagrams::Size{1003, 807}}) {
    for (const ViewKind kind : {ViewKind::threads, ViewKind::memory, ViewKind::tree}) {
      at_every_zoom(run, kind, run.first_visit(line), frame, [](const diagrams::Drawing& drawing) {
        EXPECT_THAT(layout_faults(drawing), IsEmpty());
        for (const float progress : {0.0F, 0.5F, 1.0F}) {
          for (const diagrams::Shape& shape : moving_values(drawing, test_style(), progress))
            EXPECT_THAT(layout_faults({drawing.size, {shape}}), IsEmpty());
        }
      });
    }
  }
}

TEST(Zoom, IsTidyForWideBlocks) {
  expect_tidy_at_every_zoom(StagedRun(trace_source(fold_each_block, {3}, {1024}, {counting(3072), zeros(3)})),
                            8);
}
TEST(Zoom, IsTidyForManyRaggedBlocks) {
  expect_tidy_at_every_zoom(
      StagedRun(trace_source(fold_each_block, {701}, {37}, {counting(701 * 37), zeros(701)})), 4);
}
TEST(Zoom, IsTidyForAWideTable) { expect_tidy_at_every_zoom(turned(336, 48), 6); }
TEST(Zoom, IsTidyForASmallVolume) { expect_tidy_at_every_zoom(filled_volume({2, 2, 2}, {3, 2, 2}), 6); }
TEST(Zoom, IsTidyForADeepVolume) { expect_tidy_at_every_zoom(filled_volume({2, 1, 41}, {2, 3, 40}), 6); }
TEST(Zoom, IsTidyForLongThinBlocks) { expect_tidy_at_every_zoom(filled_volume({1, 70}, {150, 2}), 6); }

TEST(Zoom, NeverHidesAFinding) {
  struct Case {
    StagedRun run;
    const char* array;
    std::int64_t element;
    std::vector<ViewKind> views;
  };
  const StagedRun folded(trace_source(fold_each_block, {40}, {512}, {counting(20480), zeros(40)}));
  for (Case each :
       {Case{folded, "x", 13001, {ViewKind::threads, ViewKind::memory}},
        Case{folded, "cell", 333, {ViewKind::memory, ViewKind::tree}},
        Case{turned(160, 96), "out", 9001, {ViewKind::threads, ViewKind::memory}},
        Case{filled_volume({2, 2, 9}, {4, 4, 5}), "brick", 29, {ViewKind::threads, ViewKind::memory}}}) {
    for (const ViewKind kind : each.views) {
      each.run.findings.clear();
      EXPECT_THAT(flagged(each.run.draw(kind, 3)), IsEmpty());
      for (const std::uint64_t block : {0, 31}) {
        replay::CellRef cell = each.run.cell(each.array, each.element);
        cell.owner.block = block;
        each.run.findings = {{.threads = {{block, 77}}, .cells = {cell}}};
        for (const diagrams::Size frame : {diagrams::least_frame, diagrams::Size{700, 500}}) {
          at_every_zoom(each.run, kind, 3, frame, [&](const diagrams::Drawing& drawing) {
            EXPECT_FALSE(flagged(drawing).empty()) << each.array << " of block " << block;
          });
        }
      }
    }
  }
}

TEST(Zoom, TheLinkToAFindingOutOfSightLeadsToIt) {
  StagedRun run = turned(160, 96);
  run.findings = {{.cells = {run.cell("out", 9001)}}};
  const std::vector<diagrams::Hit> links = flagged(run.draw(ViewKind::memory, 3));
  ASSERT_EQ(links.size(), 1);
  run.selection.pages[links[0].turn.value().key] = links[0].turn->page;
  EXPECT_THAT(flagged(run.draw(ViewKind::memory, 3)),
              testing::ElementsAre(testing::Field(&diagrams::Hit::cell, run.cell("out", 9001))));
}

TEST(Zoom, GoesFromTheWholeGridToOneThreadAndOneCell) {
  StagedRun run(trace_source(fold_each_block, {512}, {128}, {counting(65536), zeros(512)}));
  const std::string x = "array " + std::to_string(first_device_region);
  run.selection.zooms = {{"blocks", {0, 512}}, {x, {0, 65536}}};
  EXPECT_THAT(tooltips_of(run.draw(ViewKind::threads, run.first_visit(8))),
              Contains("block 504 to block 511\n512 of 1,024 threads run this line"));
  EXPECT_THAT(
      tooltips_of(run.draw(ViewKind::memory, run.first_visit(4))),
      Contains(StartsWith("x[64512] to x[65535], 1,024 values\n0 written and 1,024 read in this step")));
  run.selection.zooms = {{"blocks", {300, 1}}, {x, {40000, 1}}};
  EXPECT_THAT(tooltips_of(run.draw(ViewKind::threads, run.first_visit(8))),
              Contains(StartsWith("thread 63 of block 300: runs this line")));
  EXPECT_THAT(tooltips_of(run.draw(ViewKind::memory, run.first_visit(4))),
              Contains(StartsWith("x[40000] = 40000\n")));
}

TEST(Zoom, ShowsAnyValueOfAWideTree) {
  StagedRun run(trace_source(fold_each_block, {1}, {1024}, {counting(1024), zeros(1)}));
  EXPECT_THAT(texts_of(run.draw(ViewKind::tree, run.end())), testing::Not(Contains("1114")));
  run.selection.zooms[run.draw(ViewKind::tree, run.end()).zoom_areas.at(0).key] = {298, 6};
  // 301 + 813.
  EXPECT_THAT(texts_of(run.draw(ViewKind::tree, run.end())), Contains("1114"));
}

TEST(Dimensions, BlocksThreadsAndArraysStandInRowsAndColumns) {
  const StagedRun run = turned(48, 32);
  const diagrams::Drawing threads = run.draw(ViewKind::threads, run.first_visit(4));
  expect_table(threads, "block (1, 0)", "block (2, 0)", "block (1, 1)");
  expect_table(threads, "thread (3, 4) ", "thread (4, 4) ", "thread (3, 5) ");
  EXPECT_THAT(texts_of(threads), Contains("warp 7"));
  const diagrams::Drawing memory = run.draw(ViewKind::memory, run.first_visit(4), {900, 700});
  expect_table(memory, "tile[3][15]", "tile[3][16]", "tile[4][15]");
  expect_table(memory, "in[2]", "in[3]", "in[50]");
  expect_table(memory, "out[2]", "out[3]", "out[34]");
}

TEST(Dimensions, AVolumeHasLayers) {
  const StagedRun run = filled_volume({2, 2, 2}, {3, 2, 2});
  EXPECT_EQ(std::ranges::count(texts_of(run.draw(ViewKind::threads, 1)), "z = 1"), 2);
  const diagrams::Drawing memory = run.draw(ViewKind::memory, run.end(), {900, 700});
  expect_table(memory, "v[72]", "v[73]", "v[78]");
  expect_table(memory, "brick[2][0][4].x", "brick[2][0][4].y", "brick[2][1][4].x");
  EXPECT_THAT(tooltips_of(memory), testing::IsSupersetOf({HasSubstr("row 1, column 0, layer 3"),
                                                          HasSubstr("u[96] is out of bounds")}));
}

// Each as "value: the cell that it leaves > the cell that it comes to".
std::multiset<std::string> motions_of(const diagrams::Drawing& drawing) {
  std::multiset<std::string> motions;
  const auto cell_near = [&](diagrams::Point point, float down) {
    const diagrams::Hit* hit = drawing.hit_at({point.x, point.y + down});
    return hit == nullptr ? "nothing" : hit->tooltip.substr(0, hit->tooltip.find(' '));
  };
  for (const diagrams::ValueMotion& motion : drawing.motions)
    motions.insert(fmt::format("{}: {} > {}", motion.value, cell_near(motion.path.from, -1),
                               cell_near(motion.path.to, 1)));
  return motions;
}

TEST(Motions, CarryTheValuesOfThisStepAlone) {
  const StagedRun run(trace_source(fold_each_block, {1}, {4}, {std::vector<double>{3, 1, 7, 5}, zeros(1)}));
  const std::uint32_t adding = run.first_visit(8);
  using Set = std::multiset<std::string>;
  EXPECT_EQ(
      motions_of(run.draw(ViewKind::tree, adding)),
      (Set{"3: cell[0] > cell[0]", "7: cell[2] > cell[0]", "1: cell[1] > cell[1]", "5: cell[3] > cell[1]"}));
  EXPECT_EQ(motions_of(run.draw(ViewKind::memory, adding)),
            (Set{"7: cell[2] > cell[0]", "5: cell[3] > cell[1]"}));
  EXPECT_THAT(motions_of(run.draw(ViewKind::memory, run.first_visit(4))), Contains("7: x[2] > cell[2]"));
  for (const ViewKind kind : {ViewKind::memory, ViewKind::tree})
    EXPECT_THAT(run.draw(kind, adding + 1).motions, IsEmpty());
}

}  // namespace
}  // namespace warpwalk::tests
