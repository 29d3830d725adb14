// Steps follow the order that ran, wherever it decides a value.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <random>

#include "kernels/trace/order_recovery.hpp"
#include "tests/support/on_both_devices.hpp"
#include "tests/visualizer/replay/replay_checks.hpp"
#include "visualizer/replay/caption.hpp"
#include "visualizer/replay/tree_text.hpp"

namespace warpwalk::tests {
namespace {

using testing::IsEmpty;

// Threads of a few blocks use a few cells of shared and global memory, in no order to speak of.
run::Plan racy_plan(std::uint32_t seed, bool mixes_widths = true) {
  constexpr std::array accesses{"v += {0}[{1}];",
                                "v = v * 3 + {0}[{1}];",
                                "{0}[{1}] = v;",
                                "{0}[{1}] = v + id;",
                                "{0}[{1}] += v;",
                                "{0}[{1}]++;",
                                "{0}[{1}] = 7;",
                                "v += atomicAdd(&{0}[{1}], v);",
                                "((volatile unsigned*){0})[{1}] = v;",
                                "v += ((volatile unsigned*){0})[{1}];",
                                "((unsigned char*){0})[{1} * 3] += v;",
                                "v += ((unsigned long long*){0})[{1} / 2]++;",
                                "((uint4*){0})[{1} / 4] = make_uint4(v, id, t, v);"};
  constexpr std::array indexes{"0", "t % 16", "(t + 1) % 16", "id / 8 % 16", "v % 16", "(15 - t % 16)"};
  constexpr std::array guards{"", "", "", "if (v & 2) ", "if (t < 3) ", "for (int k = 0; k <= t % 3; ++k) "};
  constexpr std::array meetings{"__syncthreads();", "__syncwarp();", "v += __shfl_xor_sync(~0u, v, 1);"};
  std::mt19937 random(seed);
  const auto any = [&](const auto& choices) { return choices.at(random() % choices.size()); };
  std::string source = R"(__global__ void racy(unsigned* g, unsigned* out) {
  __shared__ __align__(16) unsigned s[16];
  unsigned t = threadIdx.x, id = blockIdx.x * blockDim.x + t, v = id + 1;
)";
  for (int line = 0; line < 8; ++line) {
    if (random() % 5 == 0) source += fmt::format("  {}\n", any(meetings));
    const char* access = accesses.at(random() % (accesses.size() - (mixes_widths ? 0 : 3)));
    const char* array = random() % 2 == 0 ? "s" : "g";
    const char* index = any(indexes);
    source += fmt::format("  {}{}\n", any(guards), fmt::format(fmt::runtime(access), array, index));
  }
  const Dim3 grid{1 + (seed % 3)};
  const Dim3 block{std::array{8U, 32U, 40U, 64U}.at(seed % 4)};
  return plan_source(source + "  out[id] = v;\n}\n", {grid, block, {counting(16), zeros(grid.x * block.x)}});
}

std::string source_of(const Trace& trace) { return trace.files.front().text; }

// As versions 1 and 2 of the file have it.
Trace without_order_of_conflicts(Trace trace) {
  Launch& launch = trace.launches.front();
  for (RecordedBlock& block : launch.blocks) {
    for (Bytes& stream : block.warps) {
      const Bytes given = std::exchange(stream, {});
      Record record;
      for (RecordReader reader(given); reader.next(record); append_record(stream, record))
        record.column_count = column_count(trace.kernels[launch.kernel].sites[record.site]);
    }
  }
  return trace;
}

class RacyKernels : public OnBothDevices {};

TEST_P(RacyKernels, EveryLoadEqualsTheCellThatIsDrawn) {
  int decided_by_order = 0;
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    const run::Plan plan = racy_plan(seed);
    for (std::uint64_t n = 0; n < (on_gpu() ? 2 : 7); ++n) {
      const replay::Replay replay(run(plan, {devices::nth_schedule(n)}));
      SCOPED_TRACE(fmt::format("seed {}, schedule {}\n{}", seed, n, source_of(replay.trace())));
      ASSERT_THAT(value_faults(replay), IsEmpty());
      ASSERT_THAT(order_faults(replay), IsEmpty());
      if (n != 0) continue;
      if (!value_faults(replay::Replay(replay.shared_trace(), replay::RecordedOrder::kept_if_ordered))
               .empty())
        ++decided_by_order;
      EXPECT_NE(tree_text(replay), "");
      for (std::uint32_t step = 0; step < replay.steps().size(); ++step)
        EXPECT_NE(caption_of(replay, step, 0).summary, "");
    }
  }
  EXPECT_GE(decided_by_order, 12) << "the kernels no longer race";
}

TEST_P(RacyKernels, ThousandsOfThreadsThatLoseUpdates) {
  const replay::Replay replay(run(R"(__global__ void count(int* bins, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) bins[i * 7 % 10]++;
  })",
                                  {{40}, {96}, {zeros(10), 8000}}, {{devices::Schedule::Kind::seeded, 3}}));
  EXPECT_THAT(value_faults(replay), IsEmpty());
}

TEST_P(RacyKernels, WithNoConflictNoOrderIsRecorded) {
  const Trace trace = run(R"(__global__ void k(int* x, char* bytes, int* flag) {
    __shared__ int cell[64];
    const int t = threadIdx.x, i = blockIdx.x * 64 + t;
    cell[t] = x[i];
    __syncthreads();
    const int far = cell[63 - t];
    __syncthreads();
    cell[t] = far;
    __syncwarp();
    x[i] += cell[t ^ 1];
    bytes[i] = t;
    *flag = 1;
  })",
                          {{3}, {64}, {counting(192), zeros(192), zeros(1)}});
  EXPECT_EQ(trace, without_order_of_conflicts(trace));
}

WARPWALK_TEST_ON_BOTH_DEVICES(RacyKernels);

TEST(RaceOrder, AWriteThatComesTooLateFollowsTheWholeLineThatMissedIt) {
  const replay::Replay replay(trace_source(R"(__global__ void k(int* total) {
    __shared__ int cell[2];
    cell[threadIdx.x] = 5;
    if (threadIdx.x == 0)
      *total = cell[0] + cell[1];
  })",
                                           {1}, {2}, {zeros(1)}, 0, {{devices::Schedule::Kind::serial}}));
  EXPECT_THAT(threads_of(replay, step_on(replay, "= 5", 0)), testing::ElementsAre(0));
  EXPECT_THAT(threads_of(replay, step_on(replay, "= 5", 1)), testing::ElementsAre(1));
  EXPECT_EQ(step_on(replay, "= 5", 1), step_on(replay, "*total =") + 1);
  EXPECT_THROW(step_on(replay, "*total =", 1), std::invalid_argument);
}

TEST(RaceOrder, IsRecoveredFromTheValuesOfAnOlderTrace) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    const run::Plan plan = racy_plan(seed, false);
    for (std::uint64_t n = 0; n < 7; ++n) {
      Trace trace = without_order_of_conflicts(trace_plan(plan, {devices::nth_schedule(n)}));
      recover_order_of_conflicts(trace);
      const replay::Replay replay(std::move(trace));
      EXPECT_TRUE(value_faults(replay).empty()) << "seed " << seed << ", schedule " << n;
      EXPECT_THAT(order_faults(replay), IsEmpty());
    }
  }
}

}  // namespace
}  // namespace warpwalk::tests
