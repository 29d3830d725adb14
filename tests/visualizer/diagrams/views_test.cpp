// What the views and panels say about real traces.

#include <gmock/gmock.h>

#include "tests/support/run_source.hpp"
#include "tests/support/samples/layout_checks.hpp"
#include "tests/support/samples/samples.hpp"
#include "tests/visualizer/diagrams/staged_run.hpp"
#include "visualizer/diagrams/caption_box.hpp"
#include "visualizer/diagrams/memory_view.hpp"
#include "visualizer/diagrams/prose.hpp"
#include "visualizer/diagrams/source_listing.hpp"
#include "visualizer/diagrams/threads_view.hpp"
#include "visualizer/diagrams/variables_table.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using testing::StartsWith;

constexpr const char* strided_copy = R"(__global__ void twice(const int* a, int* c, int n) {
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
    c[i] = 2 * a[i];
})";

class Views : public testing::Test {
 protected:
  void run(const char* source, Dim3 grid, Dim3 block, const std::vector<TestArgument>& arguments) {
    replay.emplace(trace_source(source, grid, block, arguments));
  }

  // At the first visit to a line.
  diagrams::ViewInput at_line(std::uint32_t line) {
    const auto found = std::ranges::find(replay->steps(), Place{0, line}, &replay::Step::place);
    return at(static_cast<std::uint32_t>(found - replay->steps().begin()));
  }
  diagrams::ViewInput at(std::uint32_t step) { return {*replay, step, {700, 500}, selection, test_style()}; }
  diagrams::ViewInput at_end() { return at(replay->end_step(0)); }

  diagrams::Drawing threads(const diagrams::ViewInput& input) {
    return draw_threads(input, replay::LaunchSummary(*replay, 0), find_work_split(*replay, 0));
  }
  diagrams::Drawing memory(const diagrams::ViewInput& input) {
    return draw_memory(input, replay::LaunchSummary(*replay, 0), diagrams::find_skipped(*replay, 0));
  }

  std::optional<replay::Replay> replay;
  diagrams::Selection selection;
};

// The texts on the same line as `label`, to its right.
std::vector<std::string> row_of(const diagrams::Drawing& drawing, const std::string& label) {
  std::vector<std::string> row;
  std::optional<float> y;
  for (const diagrams::Shape& shape : drawing.shapes) {
    const auto* text = std::get_if<diagrams::Text>(&shape);
    if (text == nullptr) continue;
    if (y && std::abs(text->at.y - *y) < 1) row.push_back(text->text);
    if (!y && text->text == label) y = text->at.y;
  }
  return row;
}

// The box under the hit region whose tooltip starts so.
diagrams::Box box_of(const diagrams::Drawing& drawing, const std::string& tooltip) {
  for (const diagrams::Hit& hit : drawing.hits) {
    if (!hit.tooltip.starts_with(tooltip)) continue;
    for (const diagrams::Shape& shape : drawing.shapes) {
      if (const auto* box = std::get_if<diagrams::Box>(&shape); box != nullptr && box->rect == hit.rect)
        return *box;
    }
  }
  ADD_FAILURE() << "no box for " << tooltip;
  return {};
}

TEST_F(Views, ElevenElementsTakeFourThreadsThreeThreeThreeAndTwoRounds) {
  run(strided_copy, {1}, {4}, {counting(11), unwritten(11), 11});
  const diagrams::Drawing drawing = threads(at_end());
  EXPECT_THAT(row_of(drawing, "iterations"), ElementsAre("3", "3", "3", "2"));
  EXPECT_THAT(row_of(drawing, "iteration 3"), ElementsAre("a[8]", "a[9]", "a[10]", "–"));
  EXPECT_THAT(texts_of(drawing), IsSupersetOf({"stride 4", "+4"}));
}

TEST_F(Views, TwoBlocksAreSolidAndDashed) {
  run(strided_copy, {2}, {4}, {counting(16), unwritten(16), 16});
  const diagrams::Drawing grid = threads(at_end());
  EXPECT_EQ(box_of(grid, "block 0").outline.dash, diagrams::Dash::solid);
  EXPECT_EQ(box_of(grid, "block 1").outline.dash, diagrams::Dash::dashed);
  const diagrams::Drawing cells = memory(at_end());
  EXPECT_EQ(box_of(cells, "c[9] ").outline.dash, diagrams::Dash::solid);
  EXPECT_EQ(box_of(cells, "c[13] ").outline.dash, diagrams::Dash::dashed);
  EXPECT_EQ(box_of(cells, "c[13] ").outline.colour, test_style().theme.thread(1));
}

TEST_F(Views, ThreadsRunWaitAndFinish) {
  run(R"(__global__ void part(int* x) {
  if (threadIdx.x == 2) return;
  if (threadIdx.x == 0)
    x[0] = 1;
  __syncthreads();
})",
      {1}, {3}, {zeros(1)});
  EXPECT_THAT(tooltips_of(threads(at_line(4))),
              IsSupersetOf({StartsWith("thread 0: runs this line"), StartsWith("thread 1: waits"),
                            StartsWith("thread 2: finished")}));
}

TEST_F(Views, AnyThreadOfAWideGridCanBeBroughtIntoSight) {
  run(strided_copy, {3}, {1024}, {counting(3072), unwritten(3072), 3072});
  selection = {2, 1000};
  EXPECT_THAT(tooltips_of(threads(at_line(4))),
              Contains(StartsWith("thread 1000 of block 2: runs this line")));
  EXPECT_THAT(tooltips_of(memory(at_line(4))), Contains(StartsWith("c[3048] = 6096\n")));
  EXPECT_THAT(row_of(draw_variables(at_line(4)), "i"), Contains("3048"));
  EXPECT_THAT(texts_of(draw_caption(at_line(4))), Contains(AllOf(HasSubstr("t1000"), HasSubstr("6096"))));
}

TEST_F(Views, MemoryTellsReadsWritesAndUnwrittenCellsApart) {
  run(strided_copy, {1}, {4}, {counting(6), unwritten(6), 6});
  const diagrams::Theme& theme = test_style().theme;
  const diagrams::Drawing drawing = memory(at_line(4));
  EXPECT_THAT(tooltips_of(drawing), IsSupersetOf({"c[3] = 6\nwritten by thread 3 in this step",
                                                  "a[3] = 3\nread by thread 3 in this step", "a[4] = 4",
                                                  "c[4]: nothing has written it"}));
  EXPECT_EQ(box_of(drawing, "c[3]").fill, theme.thread(3));
  EXPECT_EQ(box_of(drawing, "a[3]").fill, theme.panel);
  EXPECT_EQ(box_of(drawing, "c[4]").fill, theme.inset);
  EXPECT_EQ(box_of(memory(at_end()), "c[3]").fill, theme.tint(theme.thread(3)));
}

TEST_F(Views, MemoryShowsASmallTileWholeAndTurnsToWhatIsWritten) {
  run(R"(__global__ void k(int* x, int* y) {
    __shared__ int tile[4][4];
    const int t = threadIdx.x;
    tile[t / 4][t % 4] = y[t];
    x[t] = x[t + 900];
  })",
      {1}, {16}, {zeros(1000), zeros(1000)});
  EXPECT_THAT(tooltips_of(memory(at_line(5))),
              IsSupersetOf({StartsWith("tile[0][0] = 0"), StartsWith("tile[3][3] = 0")}));
  EXPECT_THAT(tooltips_of(memory(at_line(5))), Contains(StartsWith("x[0] = 0\nwritten")));
}

TEST_F(Views, ARoundIsCurrentOnlyWhileItsLoopRuns) {
  run("__global__ void k(int* x) {\n for (int i = threadIdx.x; i < 4; i += 2)\n x[i] = 1;\n "
      "__syncthreads();\n}",
      {1}, {2}, {zeros(4)});
  const auto is_highlight = [](const diagrams::Shape& shape) {
    const auto* box = std::get_if<diagrams::Box>(&shape);
    return box != nullptr && box->fill == test_style().theme.current_row;
  };
  EXPECT_EQ(std::ranges::count_if(threads(at_line(3)).shapes, is_highlight), 1);
  EXPECT_EQ(std::ranges::count_if(threads(at_line(4)).shapes, is_highlight), 0);
}

TEST_F(Views, SkippedAccessesAppearAtTheirStepAndStay) {
  run(R"(__global__ void bend(const float* u, float* curve) {
  const int i = threadIdx.x;
  curve[i] = u[i - 1] + u[i + 1];
})",
      {1}, {6}, {counting(6), unwritten(6)});
  EXPECT_THAT(tooltips_of(memory(at_line(2))), Not(Contains(HasSubstr("outside"))));
  EXPECT_THAT(tooltips_of(memory(at_end())), IsSupersetOf({StartsWith("u[-1] is out of bounds\nthread 0"),
                                                           StartsWith("u[6] is out of bounds\nthread 5")}));
}

TEST_F(Views, VariablesShowWhatIsInScopeAndWhatChanged) {
  run(strided_copy, {1}, {4}, {counting(11), unwritten(11), 11});
  EXPECT_THAT(texts_of(draw_variables(at_line(2))), Not(Contains("i")));
  const diagrams::Drawing drawing = draw_variables(at_line(3));
  EXPECT_THAT(row_of(drawing, "stride"), ElementsAre("4", "4", "4", "4"));
  EXPECT_THAT(row_of(drawing, "i"), ElementsAre("0", "1", "2", "3"));
  EXPECT_THAT(texts_of(drawing), Contains("n = 11"));
  const auto highlighted = [](const diagrams::Shape& shape) {
    return std::holds_alternative<diagrams::Box>(shape) &&
           std::get<diagrams::Box>(shape).fill == test_style().theme.current_line;
  };
  EXPECT_EQ(std::ranges::count_if(drawing.shapes, highlighted), 4);
}

TEST_F(Views, TheSourceHasADotForEachThreadOnTheLine) {
  run(strided_copy, {1}, {4}, {counting(2), unwritten(2), 2});
  diagrams::Drawing drawing = draw_listing(at_line(4), make_listing(test_style(), strided_copy, 700), 0);
  std::erase_if(drawing.hits, [](const diagrams::Hit& hit) { return hit.line.has_value(); });
  EXPECT_THAT(tooltips_of(drawing), ElementsAre("thread 0 runs this line", "thread 1 runs this line"));
}

TEST_F(Views, TheLastPageOfVariablesIsFullAndArgumentsAreWhole) {
  run(R"(__global__ void many(int* y, int first, int second, int third) {
    int a = 1, b = 2, c = 3, d = 4;
    int e = 5;
    y[0] = a + b + c + d + e + first + second + third;
  })",
      {1}, {64}, {zeros(1), 1000, 2000, 3000});
  diagrams::ViewInput input = at_line(4);
  input.frame = {480, 118};
  EXPECT_THAT(texts_of(draw_variables(input)),
              AllOf(IsSupersetOf({"c", "d", "e"}), Not(Contains("b")), Contains("first=1000,…")));
  input.frame.height = diagrams::variables_height(*replay, 0);
  EXPECT_THAT(texts_of(draw_variables(input)), Contains("first = 1000, second = 2000, third = 3000"));
}

TEST_F(Views, TheCaptionKeepsItsWholeSentenceInANarrowOrLowBox) {
  replay.emplace(trace_sample("trees_of_128"));
  for (std::uint32_t step = 0; step < replay->steps().size(); ++step) {
    for (const diagrams::Size frame : {diagrams::Size{diagrams::least_frame.width, diagrams::caption_height},
                                       diagrams::Size{640, diagrams::low_caption_height}}) {
      diagrams::ViewInput input = at(step);
      input.frame = frame;
      const diagrams::Drawing drawing = draw_caption(input);
      EXPECT_THAT(prose_of(drawing), StartsWith(diagrams::plain_text(caption_in_focus(input, 8).summary)));
      EXPECT_THAT(layout_faults(drawing), testing::IsEmpty());
    }
  }
}

TEST_F(Views, CountsHaveCommas) {
  run(strided_copy, {8}, {256}, {counting(2), unwritten(2), 2});
  EXPECT_THAT(texts_of(threads(at(0))), Contains("2,048 threads in all"));
}

TEST_F(Views, MemoryCountsACellsReadersAndMarksSmallUnwrittenCells) {
  run(R"(__global__ void spread(const int* x) {
    __shared__ int tile[24][24];
    tile[0][threadIdx.x] = x[0];
  })",
      {1}, {4}, {counting(1)});
  const auto memory = [&] { return draw_memory(at_line(3), replay::LaunchSummary(*replay, 0), {}); };
  EXPECT_THAT(texts_of(memory()), Contains("×4"));
  EXPECT_THAT(tooltips_of(memory()), Contains(HasSubstr("read by threads 0 to 3 of this block")));
  // The legend has one too.
  EXPECT_EQ(std::ranges::count(texts_of(memory()), "?"), (24 * 24) - 4 + 1);
  selection.thread = 1;
  EXPECT_THAT(texts_of(memory()), AllOf(Contains("t1"), Not(Contains("×4"))));
}

}  // namespace
}  // namespace warpwalk::tests
