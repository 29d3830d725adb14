// The Speed and Code views, and the Timing view with no times, on an estimate whose every figure is known.
#include <gmock/gmock.h>

#include "tests/support/samples/layout_checks.hpp"
#include "tests/support/samples/samples.hpp"
#include "tests/visualizer/diagrams/staged_run.hpp"
#include "visualizer/diagrams/estimate_words.hpp"

namespace warpwalk::tests {
namespace {

using diagrams::SpeedPart;
using results::WarpState;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr const char* estimated_source = R"(__global__ void scale(int* x) {
  __shared__ int tile[32];
  tile[threadIdx.x] = x[threadIdx.x];  // `ticks` stay
  __syncthreads();
  x[threadIdx.x] = 2 * tile[31 - threadIdx.x];
}
)";

// Each warp issues for 2 cycles in every 40, and waits for memory in between.
results::SchedulerTimeline timeline_of(std::uint32_t warps) {
  results::SchedulerTimeline timeline{warps, 400, warps / 20.0};
  for (std::uint32_t warp = 0; warp < warps; ++warp) {
    for (std::uint32_t start = 2 * warp; start < 400; start += 40) {
      timeline.spans.push_back({warp, start, start + 2, WarpState::issues, {1, 3}});
      timeline.spans.push_back(
          {warp, start + 2, std::min(start + 40, 400U), WarpState::waits_for_memory, {1, 3}});
    }
  }
  return timeline;
}

// The kernel's source is its second file, and the trace's first.
results::Estimate sample_estimate() {
  compiler::KernelCode code{.name = "scale", .architecture = 90, .assembled = true};
  for (std::uint32_t k = 0; k < 120; ++k) {
    code.ptx.push_back({"add.s32 %r" + std::to_string(k) + ", %r1, 1", {1, 3 + (k / 40)}});
    code.sass.push_back({"IADD3 R" + std::to_string(k) + ", R1, 0x1, RZ", {1, 3 + (k / 40)}});
  }
  code.sass.push_back({".L_x_3:"});
  const results::LaunchEstimate launch{
      .kernel = "scale",
      .grid = {4096},
      .block = {256},
      .estimate_us = 273.4,
      .overhead_us = 5,
      .limit = results::Limit::shared_memory,
      .why = "Shared memory is the limit: 2 loads for each multiply-add.",
      .busy = {0.02, 0.2, 0.1, 0.9, 0.48},
      .warp_time = {0.1, 0.2, 0.4, 0.1, 0.15, 0.05},
      .registers = 32,
      .occupancy = {8, {256, 2048, 8}, {8192, 65536, 8}, {3072, 233472, 76}, 32},
      .resident_blocks = 8,
      .busy_sms = 132,
      .waves = 3.9,
      .total = {.flops = 2e9, .device_bytes = 1.25e7},
      .lines = {{{1, 3}, {.sectors = 4e6, .ideal_sectors = 5e5}, 0.3}, {{1, 4}, {}, 0.1}, {{1, 5}, {}, 0.6}},
      .timelines = {timeline_of(1), timeline_of(4), timeline_of(16)}};
  return {
      {"h100", "H100", true, 0.18, 132, 67000, 34000, 3000},
      {{"large", "n = 2^20", 273.4, {{"other.cuh", "\n"}, {"k.cu", estimated_source}}, {code}, {launch}}}};
}

class EstimateViews : public testing::Test {
 protected:
  diagrams::Drawing draw(ViewKind view) {
    staged.estimates.latest = std::make_shared<const results::Estimate>(estimate);
    return staged.draw(view);
  }

  diagrams::Drawing draw(SpeedPart part) {
    staged.selection.pages[diagrams::speed_part_key] = static_cast<std::uint64_t>(part);
    return draw(ViewKind::speed);
  }

  void click_on(const diagrams::Hit& hit) {
    staged.selection.pages[hit.turn.value().key] = hit.turn.value().page;
  }
  results::LaunchEstimate& launch() { return estimate.runs[0].launches[0]; }
  compiler::KernelCode& code() { return estimate.runs[0].kernels[0]; }

  void expect_tidy() {
    for (const diagrams::Size frame :
         {diagrams::least_frame, diagrams::Size{587, 419}, diagrams::Size{587, 420},
          diagrams::Size{440, 1200}, diagrams::Size{760, 500}, diagrams::Size{780, 940},
          diagrams::Size{1213, 391}, diagrams::Size{1240, 666}}) {
      staged.frame = frame;
      SCOPED_TRACE(testing::Message() << frame.width << "x" << frame.height);
      for (std::size_t part = 0; part < diagrams::speed_part_names.size(); ++part)
        EXPECT_THAT(layout_faults(draw(static_cast<SpeedPart>(part))), testing::IsEmpty()) << part;
      for (const ViewKind view : {ViewKind::code, ViewKind::timing})
        EXPECT_THAT(layout_faults(draw(view)), testing::IsEmpty()) << to_string(view);
    }
  }

  StagedRun staged{trace_source(estimated_source, {1}, {32}, {zeros(32)})};
  results::Estimate estimate = sample_estimate();
};

TEST(EstimateWords, HaveTwoDigits) {
  EXPECT_EQ(diagrams::rough_text(273.4), "270");
  EXPECT_EQ(diagrams::rough_text(0.0996), "0.10");
  EXPECT_EQ(diagrams::rough_text(9.97), "10");
  EXPECT_EQ(diagrams::rough_text(996000), "1.0 million");
  EXPECT_EQ(diagrams::rough_bytes_text(16777216), "17 MB");
}

TEST_F(EstimateViews, TheTimeIsWordedAsAnEstimate) {
  EXPECT_THAT(
      prose_of(draw(ViewKind::speed)),
      AllOf(HasSubstr("Speed on an H100"), HasSubstr("about 270 µs Estimated, not measured Median error 18%"),
            HasSubstr("n = 2^20  (not the size drawn)"),
            HasSubstr("shared memory 90% instruction issue 48%")));
  EXPECT_THAT(
      prose_of(draw(ViewKind::timing)),
      AllOf(HasSubstr("estimated for an H100"), HasSubstr("about 270 µs"), HasSubstr("on an NVIDIA GPU")));
  estimate.card.calibrated = code().optimised = false;
  EXPECT_THAT(prose_of(draw(ViewKind::speed)),
              AllOf(HasSubstr("Not calibrated"), HasSubstr("not optimised")));
}

TEST_F(EstimateViews, OnlyATimeOfTheSameRunStandsBesideIt) {
  results::Timing timing{
      .device = "NVIDIA H200", .recorded = true, .runs = {{"large", "n = 2^20", {}, 0.251}}};
  staged.timing = &timing;
  EXPECT_THAT(texts_of(draw(ViewKind::speed)), Contains("251 µs recorded on NVIDIA H200"));
  timing.runs[0].size = "n = 2^21";
  EXPECT_THAT(prose_of(draw(ViewKind::speed)), Not(HasSubstr("251")));
}

TEST_F(EstimateViews, BlocksSayWhatRunsOut) {
  EXPECT_THAT(texts_of(draw(SpeedPart::blocks)),
              testing::IsSupersetOf({"One SM holds 8 blocks", "2,048 of 2,048: the limit",
                                     "32 a thread: also full", "24 of 228 KB"}));
  launch().resident_blocks = launch().busy_sms = 1;
  code().assembled = false;
  code().resources.spill_store_bytes = 64;
  EXPECT_THAT(
      prose_of(draw(SpeedPart::blocks)),
      AllOf(HasSubstr("room for 8 blocks, and gets 1"), HasSubstr("131 of 132 idle"),
            Not(HasSubstr("2,048: ")), HasSubstr("a guess without ptxas"), HasSubstr("spill: 64 bytes")));
}

TEST_F(EstimateViews, ASlowerTryLiesBelowOnTheRoofline) {
  results::Estimate slower = estimate;
  slower.runs[0].launches[0].estimate_us *= 10;
  staged.estimates.tries = {{1, std::make_shared<const results::Estimate>(slower)}};
  const diagrams::Drawing drawing = draw(SpeedPart::roofline);
  const diagrams::Hit& own = hit_about(drawing, "this kernel");
  EXPECT_THAT(own.tooltip, HasSubstr("7,300 GFLOP/s, at 160 FLOPs for each byte"));
  EXPECT_EQ(hit_about(drawing, "try 1").rect.x, own.rect.x);
  EXPECT_GT(hit_about(drawing, "try 1").rect.y, own.rect.bottom());

  launch().total.fp64_flops = 2e9;
  EXPECT_THAT(tooltips_of(draw(SpeedPart::roofline)), Contains(HasSubstr("FP64 arithmetic: 34,000")));
  launch().total = {.device_bytes = 2.734e8};
  EXPECT_THAT(hit_about(draw(SpeedPart::roofline), "this kernel").tooltip, HasSubstr("1,000 GB/s"));
}

TEST_F(EstimateViews, TheSchedulersSentenceIsOfThePicture) {
  EXPECT_THAT(prose_of(draw(SpeedPart::scheduler)),
              HasSubstr("80% of these 400 cycles: while one warp waits"));
  click_on(hit_about(draw(SpeedPart::scheduler), "With 1 warp\n"));
  EXPECT_THAT(prose_of(draw(SpeedPart::scheduler)),
              AllOf(HasSubstr("5% of these 400 cycles"), HasSubstr("waits for memory")));
  staged.selection.zooms["cycles"] = {4, 32};
  EXPECT_THAT(prose_of(draw(SpeedPart::scheduler)), HasSubstr("0% of these 32 cycles"));
}

TEST_F(EstimateViews, AClickedLineIsLitInTheTracesOwnFile) {
  staged.frame = {900, 500};
  const diagrams::Drawing drawing = draw(SpeedPart::lines);
  EXPECT_LT(hit_about(drawing, "Line 5").rect.y, hit_about(drawing, "Line 3").rect.y);
  EXPECT_THAT(prose_of(drawing), HasSubstr("// `ticks` stay 4.0 million sectors (8.0 times the least)"));
  click_on(hit_about(drawing, "Line 5"));
  EXPECT_EQ(place_in_focus(staged.replay(), staged.step, staged.selection), (Place{0, 5}));
}

TEST_F(EstimateViews, CodeKeepsTheLitLineInSightInEachColumn) {
  staged.frame = {1200, 400};
  staged.at_line(5);
  EXPECT_THAT(prose_of(draw(ViewKind::code)), AllOf(HasSubstr("60%"), HasSubstr("add.s32 %r95,"),
                                                    HasSubstr("IADD3 R95,"), Not(HasSubstr("R5,"))));
  click_on(hit_about(draw(ViewKind::code), "Line 3"));
  EXPECT_THAT(prose_of(draw(ViewKind::code)), AllOf(HasSubstr("add.s32 %r5,"), HasSubstr("IADD3 R5,")));
  code().sass.clear();
  code().assembled = false;
  EXPECT_THAT(prose_of(draw(ViewKind::code)), HasSubstr("no SASS without ptxas"));
}

TEST_F(EstimateViews, TheStepsLaunchIsShownOrElseTheCostliest) {
  std::vector<results::LaunchEstimate>& launches = estimate.runs[0].launches;
  launches.insert(launches.end(), 2, results::LaunchEstimate(launch()));
  launches[0].kernel = "brief";
  launches[2].kernel = "often";
  launches[2].repeats = 100;
  EXPECT_THAT(prose_of(draw(ViewKind::speed)), HasSubstr("launch 2 of 3"));
  launches[1].kernel = "unseen";
  EXPECT_THAT(prose_of(draw(ViewKind::speed)), AllOf(HasSubstr("launch 3 of 3"), HasSubstr("× 100")));
}

TEST_F(EstimateViews, AComparisonGivesTheRatio) {
  results::Estimate other = estimate;
  other.runs[0].estimate_us *= 2.5;
  staged.beside = {&other};
  EXPECT_THAT(texts_of(draw(ViewKind::speed)), Contains("2.5 times as fast"));
}

TEST_F(EstimateViews, WithNoEstimateTheySayWhy) {
  staged.estimates.note = "No block fits.";
  for (const ViewKind view : {ViewKind::speed, ViewKind::code})
    EXPECT_THAT(texts_of(staged.draw(view)), Contains("No block fits."));
}

TEST_F(EstimateViews, AreTidy) { expect_tidy(); }

TEST_F(EstimateViews, AreTidyWithAllThatCanBeSaid) {
  const std::string words(300, 'w');
  launch().why = launch().kernel = code().name = estimate.runs[0].size = words;
  launch().caveats = {words, words};
  launch().total = {.flops = 1e15};
  code().assembled = code().optimised = false;
  code().resources.spill_store_bytes = 4000;
  estimate.runs[0].launches.push_back(launch());
  estimate.runs.resize(12, results::RunEstimate(estimate.runs[0]));
  const auto other = std::make_shared<const results::Estimate>(sample_estimate());
  staged.beside = {other.get()};
  staged.estimates.cards.assign(7, estimate.card);
  expect_tidy();
  staged.beside.reset();
  staged.estimates.tries.assign(8, {1, other});
  expect_tidy();
}

TEST_F(EstimateViews, AreTidyWithNothingToSay) {
  launch() = {};
  code() = {};
  expect_tidy();
}

}  // namespace
}  // namespace warpwalk::tests
