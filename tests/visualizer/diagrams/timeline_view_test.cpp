#include <gmock/gmock.h>

#include "tests/support/samples/layout_checks.hpp"
#include "tests/support/samples/samples.hpp"
#include "tests/visualizer/diagrams/staged_run.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST(TimelineView, TellsTheHostsCallsInOrderWithNoTimes) {
  const StagedRun staged(trace_two_pass_sum(200, 128));
  const diagrams::Drawing drawing = staged.draw(ViewKind::timeline);
  std::vector<std::string> calls;
  for (const diagrams::Hit& hit : drawing.hits) {
    if (hit.step) calls.push_back(hit.tooltip.substr(0, hit.tooltip.find('\n')));
  }
  EXPECT_THAT(calls, ElementsAre("allocate x, partial, total (1,624 bytes)", "copy in x (1,600 bytes)",
                                 "launch first_pass<<<2, 128>>>", "launch second_pass<<<1, 128>>>",
                                 "copy out partial, total (24 bytes)"));
  EXPECT_EQ(hit_about(drawing, "launch second").step, staged.run->replay.start_step(1));
  EXPECT_EQ(hit_about(drawing, "copy out").step, staged.run->replay.end_step(1));
  EXPECT_THAT(prose_of(drawing), HasSubstr("the CPU device, which has no SMs"));
  EXPECT_THAT(prose_of(drawing), Not(HasSubstr("µs")));
}

TEST(TimelineView, CopiesNothingOutOfAnUnfinishedRun) {
  Trace trace = trace_sample("add_of_11");
  trace.finished = false;
  EXPECT_THAT(texts_of(StagedRun(std::move(trace)).draw(ViewKind::timeline)), Not(Contains("copy out")));
}

TEST(TimelineView, SaysWhichBlocksTakeTheStepOnTheCpu) {
  StagedRun staged(trace_source("__global__ void one(int* y) {\n  if (blockIdx.x == 1)\n    *y = 1;\n}", {2},
                                {1}, {zeros(1)}));
  EXPECT_THAT(tooltips_of(staged.at_line(3).draw(ViewKind::timeline)),
              testing::IsSupersetOf({"block 0 does not take this step", "block 1 takes this step"}));
}

TEST(TimelineView, DrawsEveryBlockOfAGpuRunOnItsSm) {
  const StagedRun staged(gpu_sum_trace());
  const diagrams::Drawing drawing = staged.draw(ViewKind::timeline);
  EXPECT_THAT(texts_of(drawing), Contains("141 blocks on 132 SMs"));
  EXPECT_THAT(prose_of(drawing),
              HasSubstr("These times include the probes: they are not the kernel's speed."));
  for (const RecordedBlock& block : staged.run->replay.launch(0).blocks) {
    const diagrams::Hit& hit = hit_about(drawing, "block " + std::to_string(block.index) + " on SM");
    EXPECT_EQ(hit.block, block.index);
    EXPECT_TRUE(hit_about(drawing, "SM " + std::to_string(block.multiprocessor) + ":")
                    .rect.contains(hit.rect.centre()));
  }
}

// The same run, as if a GPU had placed it so.
Trace placed(Trace trace, const std::function<void(RecordedBlock&)>& place) {
  trace.device.kind = DeviceKind::gpu;
  for (RecordedBlock& block : trace.launches[0].blocks) place(block);
  return trace;
}

TEST(TimelineView, PutsBlocksThatOverlapSideBySide) {
  const StagedRun staged(placed(trace_sample("trees_of_16"), [](RecordedBlock& block) {
    block.multiprocessor = 7;
    block.start_ns = block.index * 1000;
    block.end_ns = block.start_ns + 2000;
  }));
  const diagrams::Drawing drawing = staged.draw(ViewKind::timeline);
  const diagrams::Rect first = hit_about(drawing, "block 0 on SM 7\nfrom 0 to 2.00 µs").rect;
  const diagrams::Rect second = hit_about(drawing, "block 1 on SM 7\nfrom 1.00 µs to 3.00 µs").rect;
  const diagrams::Rect third = hit_about(drawing, "block 2 on SM 7").rect;
  EXPECT_FLOAT_EQ(second.x, first.right());
  EXPECT_NEAR(second.y, first.centre().y, 1);
  EXPECT_FLOAT_EQ(third.x, first.x);
  EXPECT_NEAR(third.y, first.bottom(), 1);
}

TEST(TimelineView, FoldsThousandsOfBlocksButNotOneWithAFinding) {
  StagedRun staged(placed(
      trace_source("__global__ void past(int* y) {\n  y[blockIdx.x] = 1;\n}", {4000}, {1}, {zeros(3999)}),
      [](RecordedBlock& block) {
        block.multiprocessor = block.index % 100;
        block.start_ns = block.index / 400 * 1000;
        block.end_ns = block.start_ns + 900;
      }));
  const diagrams::Drawing drawing = staged.draw(ViewKind::timeline);
  EXPECT_THAT(layout_faults(drawing), testing::IsEmpty());
  EXPECT_THAT(tooltips_of(drawing), Contains("block 3999 on SM 99\nhas a finding: out-of-bounds"));
  EXPECT_THAT(tooltips_of(drawing), Not(Contains(StartsWith("block 205 on"))));
  staged.selection.zooms[drawing.zoom_areas.at(0).key] = {4, 3};
  EXPECT_THAT(tooltips_of(staged.draw(ViewKind::timeline)), Contains(StartsWith("block 205 on SM 5")));
}

}  // namespace
}  // namespace warpwalk::tests
