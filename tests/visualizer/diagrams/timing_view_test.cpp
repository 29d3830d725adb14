#include <gmock/gmock.h>

#include "kernels/system/files.hpp"
#include "kernels/timing/results/timing_json.hpp"
#include "tests/support/samples/layout_checks.hpp"
#include "tests/support/samples/samples.hpp"
#include "tests/visualizer/diagrams/staged_run.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;

results::Timing two_runs() {
  return {.device = "A made-up card",
          .date = "2026-01-31",
          .recorded = true,
          .runs = {{"one thread", "n = 2^16", {}, 4, 3.5, 5, 3, 9, 15},
                   {"full grid", "n = 2^24", {}, 1, 0.9, 1.1, 0.8, 2, 40}}};
}

TEST(TimingView, GivesEachBarItsSizeAndSpread) {
  const results::Timing timing = two_runs();
  StagedRun staged(trace_sample("add_of_11"));
  staged.timing = &timing;
  const diagrams::Drawing drawing = staged.draw(ViewKind::timing);
  EXPECT_THAT(
      texts_of(drawing),
      testing::IsSupersetOf({"A made-up card", "recorded 2026-01-31", "n = 2^16", "n = 2^24", "4.00 ms",
                             "40 runs: middle half 900 µs to 1.10 ms, all 800 µs to 2.00 ms"}));
  EXPECT_THAT(prose_of(drawing), HasSubstr("measured earlier, not in this run"));
  std::vector<float> bars;
  for (const diagrams::Shape& shape : drawing.shapes) {
    const auto* box = std::get_if<diagrams::Box>(&shape);
    if (box != nullptr && box->fill != test_style().theme.inset) bars.push_back(box->rect.width);
  }
  ASSERT_EQ(bars.size(), 2);
  EXPECT_NEAR(bars[0] / bars[1], 4, 0.01);
}

TEST(TimingView, StaysTidyWithManyRunsAndLongNames) {
  results::Timing timing = two_runs();
  timing.device = std::string(90, 'W');
  timing.runs.resize(11, {std::string(70, 'm'), std::string(70, 'n'), {}, 0, 0, 0, 0, 0, 1});
  StagedRun staged(trace_sample("add_of_11"));
  staged.timing = &timing;
  for (const diagrams::Size frame : {diagrams::least_frame, diagrams::Size{570, 440},
                                     diagrams::Size{1213, 391}, diagrams::Size{900, 1500}}) {
    staged.frame = frame;
    EXPECT_THAT(layout_faults(staged.draw(ViewKind::timing)), testing::IsEmpty()) << frame.width;
  }
}

results::Timing recorded_suite(const std::filesystem::path& path) {
  results::Timing timing = results::timing_from_json(system::read_file(path));
  timing.recorded = true;
  return timing;
}

TEST(TimingView, EveryChartOfEverySuiteIsTidyAndNamesItsDevice) {
  StagedRun staged(trace_sample("add_of_11"));
  int charts = 0;
  for (const auto& entry : std::filesystem::directory_iterator("assets/timings/suites")) {
    const results::Timing timing = recorded_suite(entry.path());
    staged.timing = &timing;
    for (std::size_t k = 0; k < timing.charts.size(); ++k, ++charts) {
      staged.selection.pages["chart"] = k;
      for (const diagrams::Size frame : {diagrams::least_frame, diagrams::Size{570, 440},
                                         diagrams::Size{1213, 391}, diagrams::Size{900, 1500}}) {
        SCOPED_TRACE(fmt::format("{} {} at {}", timing.input, timing.charts[k].name, frame.width));
        staged.frame = frame;
        const diagrams::Drawing drawing = staged.draw(ViewKind::timing);
        EXPECT_THAT(layout_faults(drawing), testing::IsEmpty());
        EXPECT_THAT(prose_of(drawing), HasSubstr("recorded on " + timing.device + ", " + timing.date));
      }
    }
  }
  EXPECT_GE(charts, 9);
}

diagrams::Point place_of(const diagrams::Drawing& drawing, std::string_view tooltip) {
  return hit_about(drawing, tooltip).rect.centre();
}

TEST(TimingView, ASweepRisesWithBandwidthAndATimelineFollowsItsSpans) {
  const auto run = [](std::int64_t n, double milliseconds) {
    return results::TimedRun{.label = "k",
                             .size = std::to_string(n),
                             .parameters = {{"n", n}},
                             .median_ms = milliseconds,
                             .samples = 3,
                             .chart = "sweep",
                             .bytes = 1'000'000};
  };
  results::Timing timing{.device = "A made-up card",
                         .runs = {run(1, 1), run(2, 0.5), run(4, 0.25), run(8, 9)},
                         .charts = {{"sweep", "Sweep", "", true, "n"}, {"spans", "Spans"}}};
  timing.runs.back().chart = "spans";
  timing.runs.back().spans = {{"read", 0, 0, 0, 2}, {"copy", 0, 0, 2, 4}, {"read", 1, 1, 2, 4}};
  StagedRun staged(trace_sample("add_of_11"));
  staged.timing = &timing;
  const diagrams::Drawing sweep = staged.draw(ViewKind::timing);
  const auto rise = [&](const char* to) { return place_of(sweep, "k\n1").y - place_of(sweep, to).y; };
  EXPECT_GT(rise("k\n2"), 0);
  EXPECT_NEAR(rise("k\n4") / rise("k\n2"), 3, 0.01);

  const diagrams::PageTurn turn = hit_about(sweep, "Spans").turn.value();
  staged.selection.pages[turn.key] = turn.page;
  const diagrams::Drawing spans = staged.draw(ViewKind::timing);
  EXPECT_EQ(place_of(spans, "read of chunk 1").x, place_of(spans, "copy of chunk 0").x);
  EXPECT_EQ(place_of(spans, "read of chunk 1").y, place_of(spans, "read of chunk 0").y);
  EXPECT_GT(place_of(spans, "read of chunk 1").x, place_of(spans, "read of chunk 0").x);
}

TEST(TimingView, SaysWhyThereAreNoTimes) {
  EXPECT_THAT(prose_of(StagedRun(trace_sample("add_of_11")).draw(ViewKind::timing)),
              HasSubstr("on an NVIDIA GPU"));
  EXPECT_THAT(prose_of(StagedRun(trace_sample("overrun")).draw(ViewKind::timing)),
              HasSubstr("a kernel with an error is not timed"));
}

}  // namespace
}  // namespace warpwalk::tests
