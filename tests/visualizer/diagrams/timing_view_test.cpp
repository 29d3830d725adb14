#include <gmock/gmock.h>

#include "kernels/timing/result.hpp"
#include "tests/visualizer/diagrams/layout_checks.hpp"
#include "tests/visualizer/diagrams/staged_run.hpp"
#include "tests/visualizer/samples/samples.hpp"

namespace warpwalk {
namespace {

using testing::HasSubstr;

Timing two_runs() {
  return {.device = "A made-up card",
          .date = "2026-01-31",
          .recorded = true,
          .runs = {{"one thread", "n = 2^16", {}, 4, 3.5, 5, 3, 9, 15},
                   {"full grid", "n = 2^24", {}, 1, 0.9, 1.1, 0.8, 2, 40}}};
}

TEST(TimingView, GivesEachBarItsSizeAndSpread) {
  const Timing timing = two_runs();
  StagedRun staged(trace_sample("add_of_11"));
  staged.timing = &timing;
  const Drawing drawing = staged.draw(ViewKind::timing);
  EXPECT_THAT(
      texts_of(drawing),
      testing::IsSupersetOf({"A made-up card", "recorded 2026-01-31", "n = 2^16", "n = 2^24", "4.00 ms",
                             "40 runs: middle half 900 µs to 1.10 ms, all 800 µs to 2.00 ms"}));
  EXPECT_THAT(prose_of(drawing), HasSubstr("measured earlier, not in this run"));
  std::vector<float> bars;
  for (const Shape& shape : drawing.shapes) {
    const auto* box = std::get_if<Box>(&shape);
    if (box != nullptr && box->fill != test_style().theme.inset) bars.push_back(box->rect.width);
  }
  ASSERT_EQ(bars.size(), 2);
  EXPECT_NEAR(bars[0] / bars[1], 4, 0.01);
}

TEST(TimingView, StaysTidyWithManyRunsAndLongNames) {
  Timing timing = two_runs();
  timing.device = std::string(90, 'W');
  timing.runs.resize(11, {std::string(70, 'm'), std::string(70, 'n'), {}, 0, 0, 0, 0, 0, 1});
  StagedRun staged(trace_sample("add_of_11"));
  staged.timing = &timing;
  for (const Size frame : {least_frame, Size{570, 440}, Size{1213, 391}, Size{900, 1500}}) {
    staged.frame = frame;
    EXPECT_THAT(layout_faults(staged.draw(ViewKind::timing)), testing::IsEmpty()) << frame.width;
  }
}

TEST(TimingView, SaysWhyThereAreNoTimes) {
  EXPECT_THAT(prose_of(StagedRun(trace_sample("add_of_11")).draw(ViewKind::timing)),
              HasSubstr("on an NVIDIA GPU"));
  EXPECT_THAT(prose_of(StagedRun(trace_sample("overrun")).draw(ViewKind::timing)),
              HasSubstr("a kernel with an error is not timed"));
}

}  // namespace
}  // namespace warpwalk
