// Warps, Banks and Timeline stay tidy, whatever the kernel, the launch, the zoom and the room.

#include <gmock/gmock.h>

#include <set>

#include "kernels/launch/spec/description.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/trace/trace_file.hpp"
#include "tests/support/samples/layout_checks.hpp"
#include "tests/support/samples/samples.hpp"
#include "tests/visualizer/diagrams/staged_run.hpp"

namespace warpwalk::tests {
namespace {

void expect_tidy_views(const StagedRun& staged) {
  for (const ViewKind kind : {ViewKind::warps, ViewKind::banks, ViewKind::timeline}) {
    const diagrams::Drawing drawing = staged.draw(kind);
    SCOPED_TRACE(testing::Message() << to_string(kind) << " at step " << staged.step << " of block "
                                    << staged.selection.block << " in " << staged.frame.width << "x"
                                    << staged.frame.height);
    EXPECT_THAT(drawing.shapes.size(),
                testing::AllOf(testing::Gt(0), testing::Lt(staged.frame.width * staged.frame.height / 40)));
    EXPECT_THAT(layout_faults(drawing), testing::IsEmpty());
  }
}

void expect_tidy_run(Trace trace) {
  StagedRun staged(std::move(trace));
  const replay::Replay& replay = staged.run->replay;
  const auto last = static_cast<std::uint32_t>(replay.steps().size() - 1);
  for (const std::uint32_t step :
       std::set<std::uint32_t>{0, last / 4, last / 3, last / 2, last * 3 / 4, last - 1, last}) {
    const LaunchConfig& config = replay.launch(replay.steps()[step].launch).config;
    const diagrams::Selection far_end{config.grid.count() - 1,
                                      static_cast<std::uint32_t>(config.block.count() - 1)};
    const diagrams::Selection zoomed_in{.zooms = {{"lanes", {27.4, 9.5}}, {"SMs 0", {500, 3.5}}}};
    const diagrams::Selection zoomed_out{.zooms = {{"lanes", {3, 1000}}}};
    for (const diagrams::Selection& selection : {diagrams::Selection{}, far_end, zoomed_in, zoomed_out}) {
      for (const diagrams::Size frame : {diagrams::least_frame, diagrams::Size{570, 440},
                                         diagrams::Size{1213, 391}, diagrams::Size{907, 761}}) {
        staged.step = step;
        staged.selection = selection;
        staged.frame = frame;
        expect_tidy_views(staged);
        if (testing::Test::HasFailure()) return;
      }
    }
  }
}

class RunLayouts : public testing::TestWithParam<const char*> {};
TEST_P(RunLayouts, AreTidy) { expect_tidy_run(trace_sample(GetParam())); }
INSTANTIATE_TEST_SUITE_P(Samples, RunLayouts,
                         testing::Values("tree_of_6", "tree_of_1024", "add_of_300", "shuffles", "histogram",
                                         "lock", "mixed", "votes", "overrun", "racing_warp"),
                         [](const auto& each) { return each.param; });

class GpuRunLayouts : public testing::TestWithParam<const char*> {};
TEST_P(GpuRunLayouts, AreTidy) {
  expect_tidy_run(
      load_trace(std::string("tests/kernels/devices/gpu_traces/") + GetParam() + ".wwt", system::disk()));
}
INSTANTIATE_TEST_SUITE_P(Traces, GpuRunLayouts,
                         testing::Values("catalog_two_pass_sum.4", "stencil3d.2", "tiled_transpose.2",
                                         "shuffles.1", "vector_types.2", "warp_reductions.4",
                                         "partial_masks.1", "struct_arrays.3"),
                         [](const auto& each) {
                           return std::string(each.param, std::string_view(each.param).find('.'));
                         });

TEST(RunLayoutsOf, WideAndNarrowAccessesWithFindingsAreTidy) {
  expect_tidy_run(trace_source(R"(__global__ void widths(char* a_rather_long_name_for_an_array_of_bytes) {
  __shared__ float4 quads[600];
  const int t = threadIdx.x;
  const float4 quad = quads[8 * t];
  quads[t] = quad;
  a_rather_long_name_for_an_array_of_bytes[t - 2] = a_rather_long_name_for_an_array_of_bytes[1000 * t] + quad.x;
})",
                               {2}, {70}, {zeros(70000)}));
}

TEST(RunLayoutsOf, AnEmptyKernelAreTidy) {
  expect_tidy_run(trace_source("__global__ void idle() {\n}", {2, 3, 2}, {3}, {}));
}

TEST(RunLayoutsOf, APartlyRecordedRunAreTidy) {
  Trace trace = trace_two_pass_sum(12800, 64, {.record_budget = 40000});
  ASSERT_LT(trace.launches[0].blocks.size(), 100);
  expect_tidy_run(trace);
  StagedRun staged(std::move(trace));
  staged.selection.block = 150;
  for (const ViewKind kind : {ViewKind::warps, ViewKind::banks})
    EXPECT_THAT(prose_of(staged.draw(kind)), testing::HasSubstr("Block 150 ran but was not recorded"));
}

}  // namespace
}  // namespace warpwalk::tests
