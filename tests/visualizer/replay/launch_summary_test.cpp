// Folded summaries equal a count of the things themselves, and arrays get the shape that the kernel gives
// them.

#include "visualizer/replay/launch_summary.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <functional>

#include "tests/support/run_source.hpp"
#include "visualizer/replay/array_shapes.hpp"
#include "visualizer/replay/threads.hpp"

namespace warpwalk::tests {
namespace {

constexpr const char* uneven =
    R"(__global__ void uneven(const float2* from, int* to, int* count, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height || blockIdx.x == 2) return;
  for (int k = 0; k <= (blockIdx.x + blockIdx.y) % 3; ++k)
    if ((x + y + k) % 5 != 0) to[y * width + x] = from[y * width + x].y + k;
  atomicAdd(&count[x * y % 19], 1);
})";

void for_each_patch(const replay::IndexSpace& space, const std::function<void(const replay::Patch&)>& visit) {
  for (std::uint64_t side = 1; side <= std::bit_ceil(std::max(space.width, space.height)); side *= 2) {
    for (std::uint64_t index = 0; index < space.count(); ++index) {
      const replay::Patch at = space.at(index);
      if (at.x % side == 0 && at.y % side == 0) visit({at.x, at.y, at.z, side});
    }
  }
}

replay::Portion share_of(std::uint64_t part, std::uint64_t whole) {
  if (part == 0) return replay::Portion::none;
  return part == whole ? replay::Portion::all : replay::Portion::some;
}

Trace trace_uneven(const devices::RunOptions& options = {}) {
  return trace_source(uneven, {6, 3, 2}, {4, 3}, {zeros(21 * 7 * 2), zeros(21 * 7), zeros(19), 21, 7}, 0,
                      options);
}

TEST(LaunchSummary, CountsCellsExactly) {
  const replay::Replay replay(trace_uneven());
  const replay::LaunchSummary summary(replay, 0);
  ASSERT_EQ(summary.shape(first_device_region), (replay::IndexSpace{42, 7}));
  for (const unsigned region : named_regions(replay, 0)) {
    const replay::IndexSpace& shape = summary.shape(region);
    const std::uint64_t fields = array_in(replay, 0, region).element.fields.size();
    for (std::uint32_t step = 0; step < replay.end_step(0); ++step) {
      for_each_patch(shape, [&](const replay::Patch& patch) {
        replay::CellsSummary counted;
        std::uint64_t touched = 0;
        shape.for_each(patch, [&](std::uint64_t slot) {
          const replay::Cell cell = replay.memory().cell(step, {region}, slot / fields, slot % fields);
          counted.written += static_cast<std::uint64_t>(cell.writer && cell.writer->step == step);
          counted.read += static_cast<std::uint64_t>(cell.reader && cell.reader->step == step);
          touched += static_cast<std::uint64_t>(cell.reader || cell.writer);
        });
        counted.touched = share_of(touched, shape.count(patch));
        EXPECT_EQ(summary.cells(step, {region}, patch), counted)
            << "step " << step << ", slot " << shape.index(patch) << ", side " << patch.side;
      });
      if (HasFailure()) return;
    }
  }
}

TEST(LaunchSummary, CountsThreadsExactlyEvenIfSomeBlocksAreNotRecorded) {
  for (const std::uint64_t budget : {devices::RunOptions{}.record_budget, std::uint64_t{6000}}) {
    const replay::Replay replay(trace_uneven({.record_budget = budget}));
    ASSERT_EQ(replay.launch(0).blocks.size() < 36, budget == 6000);
    const replay::LaunchSummary summary(replay, 0);
    const replay::IndexSpace grid{6, 3, 2};
    for (std::uint32_t step = 0; step <= replay.end_step(0) && !HasFailure(); ++step) {
      for_each_patch(grid, [&](const replay::Patch& patch) {
        replay::BlocksSummary counted;
        std::uint64_t finished = 0;
        grid.for_each(patch, [&](std::uint64_t block) {
          const std::vector<replay::ThreadState> states = warp_status(replay, step, block, 0);
          counted.recorded += static_cast<std::uint64_t>(replay.is_recorded(0, block));
          counted.active_threads +=
              std::ranges::count(states, replay::ThreadStatus::active, &replay::ThreadState::status);
          finished += static_cast<std::uint64_t>(
              std::ranges::count(states, replay::ThreadStatus::finished, &replay::ThreadState::status) == 12);
        });
        counted.finished = share_of(finished, grid.count(patch));
        EXPECT_EQ(summary.blocks(step, patch), counted)
            << "step " << step << ", block " << grid.index(patch) << ", side " << patch.side;
      });
    }
  }
}

struct Indexing {
  const char* name;
  const char* statement;
  Dim3 grid;
  Dim3 block;
  replay::IndexSpace shape;
};

class ArrayShapes : public testing::TestWithParam<Indexing> {};

TEST_P(ArrayShapes, FollowTheIndex) {
  const std::string source = std::string(R"(__global__ void k(int* a) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  )") + GetParam().statement +
                             "\n}";
  const replay::Replay replay(trace_source(source, GetParam().grid, GetParam().block, {zeros(120)}));
  EXPECT_EQ(find_array_shapes(replay, 0).at(first_device_region), GetParam().shape);
}

INSTANTIATE_TEST_SUITE_P(
    Kernels, ArrayShapes,
    testing::Values(
        Indexing{"RowMajor", "if (x < 15 && y < 8) a[y * 15 + x] = 1;", {4, 2}, {4, 4}, {15, 8}},
        Indexing{"Transposed", "if (x < 15 && y < 8) a[x * 8 + y] = 1;", {4, 2}, {4, 4}, {8, 15}},
        Indexing{"Flipped", "a[(9 - y) * 12 + x] = 1;", {3, 2}, {4, 5}, {12, 10}},
        Indexing{"Clamped", "a[max(y - 1, 0) * 12 + max(x - 1, 0)] = 1;", {3, 2}, {4, 5}, {12, 10}},
        Indexing{"ARowForEachBlock", "a[y * 20 + x] = 1;", {1, 6}, {20}, {20, 6}},
        Indexing{"LeftFactor", "for (int k = 0; k < 30; ++k) a[y * 30 + k] = x;", {1}, {4, 4}, {30, 4}},
        Indexing{"RightFactor", "for (int k = 0; k < 30; ++k) a[k * 4 + x] = y;", {1}, {4, 4}, {4, 30}},
        Indexing{"Volume", "a[(z * 4 + y) * 6 + x] = 1;", {2, 2, 5}, {3, 2}, {6, 4, 5}},
        Indexing{"OneDimensionalLaunch", "for (int i = x; i < 120; i += 12) a[i] = 1;", {3}, {4}, {120}},
        Indexing{"AStretchForEachBlock",
                 "a[blockIdx.x * 20 + threadIdx.y * 4 + threadIdx.x] = 1;",
                 {6},
                 {4, 5},
                 {120}},
        Indexing{"TwoRowsOrTwoHalves", "a[2 * y * 12 + x] = a[(2 * y + 1) * 12 + x];", {3}, {4, 5}, {120}},
        Indexing{
            "TwoRowsInALoop", "for (int k = 0; k < 2; ++k) a[(2 * y + k) * 12 + x] = 1;", {3}, {4, 5}, {120}},
        Indexing{"TilesOfARow",
                 "for (int k = 0; k < 24; k += 4) a[y * 24 + k + threadIdx.x] = 1;",
                 {3},
                 {4, 5},
                 {24, 5}},
        Indexing{"OneValueForEachRow", "a[y] = x;", {1, 30}, {4, 4}, {120}},
        Indexing{"Scattered", "a[(x * x * 7 + y * y * x * 13) % 120] = 1;", {2, 2}, {4, 4}, {120}}),
    [](const auto& each) { return each.param.name; });

TEST(InferredShape, IsSettledByAnArgument) {
  const auto shape = [](const std::string& loop, int width) {
    const std::string source =
        "__global__ void k(int* a, int width) {\n"
        "const int x = threadIdx.x, y = threadIdx.y;\nfor (int k = 0; k < 2; ++k) " +
        loop + " = 1;\n}";
    const replay::Replay replay(trace_source(source, {1}, {12, 5}, {zeros(120), width}));
    return find_array_shapes(replay, 0).at(first_device_region);
  };
  EXPECT_EQ(shape("a[(2 * y + k) * width + x]", 12), (replay::IndexSpace{12, 10}));
  EXPECT_EQ(shape("a[y * width + k * blockDim.x + x]", 24), (replay::IndexSpace{24, 5}));
}

}  // namespace
}  // namespace warpwalk::tests
