// Every block runs whatever is recorded, and the trace says what was left out.
#include <gmock/gmock.h>

#include "kernels/trace/events.hpp"
#include "tests/kernels/run/caught.hpp"
#include "tests/support/on_both_devices.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

using Budget = OnBothDevices;

// Not idempotent, so a second try that did not restore memory would show.
constexpr const char* bump = R"(__global__ void k(int* x, int* total, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int r = 0; r < rounds; ++r) x[i] += 1;
  atomicAdd(total, 1);
})";

TEST_P(Budget, RecordsFewerBlocksButRunsAndGuardsAll) {
  const Trace trace =
      run(bump, {{500}, {64}, {zeros((500 * 64) - 100), zeros(1), 3}}, {.record_budget = 20'000});
  const Launch& launch = trace.launches[0];
  EXPECT_THAT(final_values(trace, "x"), Each(3));
  EXPECT_THAT(final_values(trace, "total"), ElementsAre(500 * 64));
  EXPECT_THAT(caught(trace), ElementsAre(HasSubstr("300 times, first by 498:28"), HasSubstr("300 times")));
  EXPECT_LT(launch.blocks.size(), 100U);
  EXPECT_EQ(launch.blocks.front().index, 0U);
  EXPECT_EQ(launch.blocks.back().index, 499U);
  EXPECT_TRUE(std::ranges::all_of(launch.blocks, &RecordedBlock::complete));
  EXPECT_THAT(trace.notices,
              Contains(HasSubstr(fmt::format("all its 500 blocks ran, and {} were", launch.blocks.size()))));
}

TEST_P(Budget, RecordsTheFirstBlocksThatAreAskedForAndTheLast) {
  const Trace trace = run(bump, {{50}, {64}, {zeros(50 * 64), zeros(1), 3}}, {.most_recorded_blocks = 2});
  const auto block = [](std::uint64_t index) { return testing::Field(&RecordedBlock::index, index); };
  EXPECT_THAT(trace.launches[0].blocks, ElementsAre(block(0), block(1), block(49)));
  EXPECT_THAT(final_values(trace, "x"), Each(3));
}

TEST_P(Budget, KeepsTheStartOfABlockThatIsTooLongByItself) {
  const Trace trace = run(bump, {{1}, {8}, {zeros(8), zeros(1), 5000}}, {.record_budget = 10'000});
  const RecordedBlock& block = trace.launches[0].blocks.at(0);
  EXPECT_THAT(final_values(trace, "x"), Each(5000));
  EXPECT_FALSE(block.complete);
  EXPECT_THAT(block.warps[0].size(), testing::AllOf(testing::Gt(1000U), testing::Lt(11'000U)));
  EXPECT_THAT(trace.notices, Contains(HasSubstr("recorded only up to")));
}

TEST_P(Budget, GrowsToHoldALongRun) {
  const Trace trace = run(bump, {{1}, {2}, {zeros(2), zeros(1), 50'000}}, {.screens = false});
  const Launch& launch = trace.launches[0];
  EXPECT_THAT(final_values(trace, "x"), Each(50'000));
  EXPECT_TRUE(launch.blocks.at(0).complete);
  const std::vector<Event> events = warp_events(trace, launch, launch.blocks[0], 0)[1];
  EXPECT_EQ(std::ranges::count(events, EventKind::store, &Event::kind), 50'000);
  EXPECT_EQ(testing::Value(trace.notices, Contains(HasSubstr("was run 2 times"))), on_gpu());
}

TEST_P(Budget, DropsOutputPastItsLimit) {
  const Trace trace = run(R"(__global__ void k() { for (int i = 0; i < 1000; ++i) printf("line %d\n", i); })",
                          {{1}, {256}, {}});
  EXPECT_EQ(trace.launches[0].printed.size(), (8U << 20) / 40);
  EXPECT_THAT(trace.notices, Contains(HasSubstr("printed more than 8 MB")));
}

TEST_P(Budget, NumbersAtomicsInTheOrderThatTheyHappened) {
  const Trace trace =
      run("__global__ void k(unsigned* next) { atomicAdd(next, 1); }", {{200}, {70}, {zeros(1)}});
  std::map<Bits, Bits> ticket_by_order;
  Record record;
  for (const RecordedBlock& block : trace.launches[0].blocks) {
    for (const Bytes& stream : block.warps) {
      for (RecordReader reader(stream); reader.next(record);) {
        const std::size_t order = order_column(trace.kernels[0].sites[record.site]);
        for_each_lane(record.lanes, [&](std::uint32_t lane) {
          ticket_by_order[record.columns.at(order)[lane]] = record.columns[column::old_value][lane];
        });
      }
    }
  }
  ASSERT_EQ(ticket_by_order.size(), 14000U);
  Bits expected = 0;
  for (const auto& [order, ticket] : ticket_by_order) ASSERT_EQ(ticket, expected++);
}

WARPWALK_TEST_ON_BOTH_DEVICES(Budget);

}  // namespace
}  // namespace warpwalk::tests
