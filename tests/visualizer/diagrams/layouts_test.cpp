// No text overlaps and nothing leaves its frame, whatever the launch and the room.

#include <gmock/gmock.h>

#include <set>

#include "tests/support/run_source.hpp"
#include "tests/support/samples/layout_checks.hpp"
#include "visualizer/diagrams/caption_box.hpp"
#include "visualizer/diagrams/memory_view.hpp"
#include "visualizer/diagrams/scrubber.hpp"
#include "visualizer/diagrams/source_listing.hpp"
#include "visualizer/diagrams/threads_view.hpp"
#include "visualizer/diagrams/variables_table.hpp"

namespace warpwalk::tests {
namespace {

constexpr const char* mixed = R"(__constant__ float weight[3] = {0.25f, -1e30f, 1.0f / 3};
__global__ void mixed(const double* a_rather_long_name_for_an_input_array, double* y, int n) {
  __shared__ int tile[32][33];
  const int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int width = blockDim.x * blockDim.y * blockDim.z;
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  tile[t / 32][t % 32] = -1000003 * t;
  __syncthreads();
  for (int i = block * width + t; i <= n; i += width * gridDim.x * gridDim.y * gridDim.z) {
    const double* from = a_rather_long_name_for_an_input_array + i;
    const double scaled_by_a_weight_from_constant_memory = from[-1] * weight[i % 3];
    y[i] = scaled_by_a_weight_from_constant_memory + tile[0][0];
  }
})";

constexpr const char* many_arrays = R"(struct Body { float4 place; short kind; char tag[3]; double mass; };
__device__ Body bodies[40];
__device__ int a[1], b[2], c[300], d[4], e[5], f[6], g[7], h[8], lone;
__global__ void many(int n) {
  int own[3] = {1, 2, 3};
  const int t = threadIdx.x;
  bodies[t].place = make_float4(t, 0.1f * t, 1e9f, -t);
  a[0] = b[1] = c[t] = d[3] = e[4] = f[5] = g[6] = h[7] = lone = own[t % 3] + n;
})";

void expect_tidy(const diagrams::Drawing& drawing, const char* what) {
  EXPECT_FALSE(drawing.shapes.empty()) << what;
  // The work follows the pixels, not the launch.
  EXPECT_LT(drawing.shapes.size(), drawing.size.width * drawing.size.height / 50) << what;
  EXPECT_THAT(layout_faults(drawing), testing::IsEmpty()) << what;
}

void expect_tidy_everywhere(Trace trace) {
  const replay::Replay replay(std::move(trace));
  const LaunchConfig& config = replay.launch(0).config;
  const replay::LaunchSummary summary(replay, 0);
  const std::optional<replay::WorkSplit> work = find_work_split(replay, 0);
  const std::vector<diagrams::SkippedAccess> skipped = diagrams::find_skipped(replay, 0);
  const std::vector<replay::Mark> marks = find_marks(replay);
  const std::uint32_t last = replay.end_step(0);
  const diagrams::Selection far_end{config.grid.count() - 1,
                                    static_cast<std::uint32_t>(config.block.count() - 1)};
  for (const diagrams::Selection& selection : {diagrams::Selection{}, far_end}) {
    for (const std::uint32_t step :
         std::set<std::uint32_t>{0, last / 3, last / 2, last * 9 / 10, last - 1, last}) {
      for (const diagrams::Size frame : {diagrams::least_frame, diagrams::Size{601, 443},
                                         diagrams::Size{710, 550}, diagrams::Size{1213, 391}}) {
        SCOPED_TRACE(testing::Message() << "step " << step << " of block " << selection.block << " in "
                                        << frame.width << "x" << frame.height);
        const auto input = [&](float width, float height) {
          return diagrams::ViewInput{replay, step, {width, height}, selection, test_style()};
        };
        expect_tidy(draw_threads(input(frame.width, frame.height), summary, work), "threads");
        expect_tidy(draw_memory(input(frame.width, frame.height), summary, skipped), "memory");
        expect_tidy(draw_caption(input(frame.width, diagrams::caption_height)), "caption");
        const float column = frame.width * 0.8F;
        expect_tidy(draw_variables(input(column, frame.height / 3)), "variables");
        const diagrams::Listing listing = make_listing(test_style(), replay.trace().files[0].text, column);
        expect_tidy(draw_listing(input(column, frame.height), listing, 0), "source");
        expect_tidy(draw_scrubber(test_style(), {frame.width, last + 1}, step, marks, {}), "scrubber");
        if (testing::Test::HasFailure()) return;
      }
    }
  }
}

struct Shaped {
  const char* name;
  Dim3 grid;
  Dim3 block;
  int n;
};

class Layouts : public testing::TestWithParam<Shaped> {};

TEST_P(Layouts, AreTidy) {
  const auto [name, grid, block, n] = GetParam();
  expect_tidy_everywhere(trace_source(mixed, grid, block, {counting(n), unwritten(n), n}));
}

INSTANTIATE_TEST_SUITE_P(
    Launches, Layouts,
    testing::Values(Shaped{"OneThread", {1}, {1}, 1}, Shaped{"ManyRounds", {1}, {1}, 1200},
                    Shaped{"Small", {2}, {4}, 19}, Shaped{"Seven", {5}, {7}, 100},
                    Shaped{"OneWarp", {2}, {32}, 70}, Shaped{"RaggedWarp", {3}, {65}, 300},
                    Shaped{"WidestBlock", {2}, {1024}, 5000}, Shaped{"TinyBlocks", {16}, {1}, 40},
                    Shaped{"ThousandsOfBlocks", {3000}, {2}, 11000},
                    Shaped{"TwoDimensions", {2, 2}, {4, 4}, 64}, Shaped{"OneColumn", {1, 3}, {1, 32}, 64},
                    Shaped{"ThreeDimensions", {3, 2, 2}, {8, 4, 3}, 2000}),
    [](const auto& each) { return each.param.name; });

TEST(LayoutsOf, StructsAndManyArraysAreTidy) {
  expect_tidy_everywhere(trace_source(many_arrays, {1}, {40}, {3}));
}

TEST(LayoutsOf, AKernelWithNoArraysAreTidy) {
  expect_tidy_everywhere(trace_source("__global__ void idle() {\n}", {2}, {3}, {}));
}

TEST(LayoutsOf, APartlyRecordedRunAreTidy) {
  Trace trace = trace_source(mixed, {200}, {64}, {counting(12800), unwritten(12800), 12800}, 0,
                             {.record_budget = 40000});
  ASSERT_LT(trace.launches[0].blocks.size(), 200);
  expect_tidy_everywhere(std::move(trace));
}

}  // namespace
}  // namespace warpwalk::tests
