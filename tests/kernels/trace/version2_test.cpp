// Users have such traces, so the fixture is never recorded again. It is of a whole program that adds x to y
// eight times, and holds its own source.
#include <gmock/gmock.h>

#include "kernels/system/disk.hpp"
#include "kernels/trace/trace_file.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

class TraceVersion2 : public testing::Test {
 protected:
  Trace trace = load_trace("tests/kernels/trace/fixtures/version2.wwt", system::disk());
};

TEST_F(TraceVersion2, HoldsTheHostsStory) {
  ASSERT_TRUE(trace.host);
  EXPECT_EQ(trace.host->output, "sum = 2208\n");
  EXPECT_EQ(trace.host->ending, Ending{});
  ASSERT_EQ(trace.host->calls.size(), 15U);
  const HostCall& copy = trace.host->calls[12];
  EXPECT_EQ(copy.kind, HostCallKind::copy);
  EXPECT_EQ(copy.function, "cudaMemcpy");
  EXPECT_EQ(copy.source, (MemoryRange{MemoryKind::device, 1, 0, 96}));
  EXPECT_THAT(line_of(trace.files.at(0), copy.place.line), testing::HasSubstr("cudaMemcpyDeviceToHost"));
  EXPECT_EQ(trace.host->calls[9].launch, no_index);
  EXPECT_EQ(trace.host->calls[10].launch, 4U);
  EXPECT_EQ(trace.host->calls[10].grid, Dim3{3});
}

TEST_F(TraceVersion2, HoldsWhatTheLaunchesThatWereLeftOutDid) {
  ASSERT_EQ(trace.launches.size(), 6U);
  EXPECT_EQ(to_double(Scalar::f32, read_bits(contents_before(trace, 1, 4).bytes, 4, 4)), 6);
  EXPECT_EQ(trace.launches[4].updates.at(0).end_changed, 96U);
}

TEST_F(TraceVersion2, IsRefusedWithAnIndexOutOfRange) {
  const auto expect_refused = [&](const std::string& flaw, void (*damage)(Trace&)) {
    Trace damaged = trace;
    damage(damaged);
    const std::string bytes = encode_trace(damaged);
    EXPECT_EQ(input_error_of([&] { decode_trace(bytes, "run.wwt"); }),
              "run.wwt: this trace is damaged (" + flaw + "); record it again");
  };
  expect_refused("a host call names no known memory", [](Trace& t) { t.host->calls[0].target.array = 9; });
  expect_refused("a host call makes no known launch", [](Trace& t) { t.host->calls[4].launch = 6; });
  expect_refused("a place is in no file", [](Trace& t) { t.host->ending.place.file = 1; });
  expect_refused("a launch is handed no known array", [](Trace& t) { t.launches[4].updates[0].array = 2; });
}

}  // namespace
}  // namespace warpwalk::tests
