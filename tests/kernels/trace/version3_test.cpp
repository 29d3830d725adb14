// Users have such traces, so the fixtures are never recorded again. They hold their own sources.
#include <gmock/gmock.h>

#include "kernels/system/disk.hpp"
#include "kernels/trace/trace_file.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;

std::vector<std::uint32_t> lines_of_returns(const Trace& trace) {
  std::vector<std::uint32_t> lines;
  for (const Site& site : trace.kernels.at(0).sites) {
    if (site.is_return) lines.push_back(site.place.line);
  }
  return lines;
}

TEST(TraceVersion3, HoldsWhatItAdded) {
  const Trace trace = load_trace("tests/kernels/trace/fixtures/version3.wwt", system::disk());
  EXPECT_EQ(trace.language, Language::hip);
  EXPECT_THAT(lines_of_returns(trace), ElementsAre(6));
  EXPECT_THAT(trace.kernels.at(0).sites, Contains(Field(&Site::unset, "unset")));
  EXPECT_THAT(trace.kernels.at(0).sites,
              Contains(AllOf(Field(&Site::instruction, "div.s32"), Field(&Site::place, Place{0, 10}))));
  EXPECT_THAT(trace.launches.at(0).faults,
              Contains(AllOf(Field(&Fault::kind, FaultKind::division_by_zero), Field(&Fault::thread, 1U))));
  EXPECT_EQ(trace.arrays.at(0).element.fields.at(0).scalar, Scalar::bf16);
  EXPECT_EQ(to_double(Scalar::bf16, read_bits(contents_after(trace, 0, 1).bytes, 2, 2)), 1.5);
  const std::vector<HostCall>& calls = trace.host.value().calls;
  EXPECT_FALSE(calls.at(1).follows_clock_reading);
  EXPECT_TRUE(calls.at(2).follows_clock_reading);
  EXPECT_EQ(calls.at(3).host_buffer_size, 16U);
  EXPECT_EQ(decode_trace(encode_trace(trace), "again.wwt"), trace);
}

TEST(TraceVersion3, HoldsAScreeningAndExpectedResults) {
  const Trace trace = load_trace("tests/kernels/trace/fixtures/version3_checked.wwt", system::disk());
  const Screening& screening = trace.launches.at(0).screening.value();
  EXPECT_THAT(screening.suspects, ElementsAre(AllOf(Field(&Suspect::kind, SuspectKind::race),
                                                    Field(&Suspect::at, Field(&ThreadAtSite::block, 5U)))));
  EXPECT_THAT(screening.totals,
              Contains(AllOf(Field(&SiteTotal::cost, Cost{15, 8}), Field(&SiteTotal::end, 64U))));
  EXPECT_EQ(trace.expectations.at(0).contents.bytes, Bytes(64));
  EXPECT_EQ(decode_trace(encode_trace(trace), "again.wwt"), trace);
}

TEST(TraceVersion3, IsWhatAnOlderTraceBecomes) {
  const Trace trace = load_trace("tests/kernels/trace/fixtures/version1_words.wwt", system::disk());
  EXPECT_EQ(trace.language, Language::cuda);
  EXPECT_THAT(lines_of_returns(trace), ElementsAre(3));
  EXPECT_THAT(trace.launches.at(0).faults, testing::IsEmpty()) << "the product is unsigned";
  EXPECT_THAT(trace.kernels.at(0).sites,
              Contains(AllOf(Field(&Site::kind, SiteKind::atomic), Field(&Site::scalar, Scalar::i32))));
}

}  // namespace
}  // namespace warpwalk::tests
