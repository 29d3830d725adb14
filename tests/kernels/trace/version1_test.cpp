// Users have such traces, so the fixture is never recorded again. It holds its own source.
#include <gmock/gmock.h>

#include <sstream>

#include "kernels/system/disk.hpp"
#include "kernels/trace/events.hpp"
#include "kernels/trace/trace_file.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::StartsWith;

class TraceVersion1 : public testing::Test {
 protected:
  // Each 4-byte cell at the end of the run, or "?" if nothing wrote it.
  [[nodiscard]] std::string final_cells(const std::string& name, Scalar scalar) const {
    const auto number = std::ranges::find(trace.arrays, name, &Array::name) - trace.arrays.begin();
    const Contents& contents =
        contents_after(trace, static_cast<std::uint32_t>(number), trace.launches.size());
    std::string text;
    for (std::size_t at = 0; at < contents.bytes.size(); at += 4) {
      text += contents.is_written(at) ? format_value(scalar, read_bits(contents.bytes, at, 4)) + " " : "? ";
    }
    return text;
  }

  // Of one thread in the launch's last block.
  [[nodiscard]] std::vector<std::string> events_of(std::size_t number, std::size_t thread) const {
    const Launch& launch = trace.launches.at(number);
    const auto lanes = warp_events(trace, launch, launch.blocks.back(), 0);
    std::vector<std::string> texts;
    for (const Event& event : lanes.at(thread)) {
      std::string text = std::to_string(event.place.line);
      if (!event.name.empty()) text += " " + event.name + "=" + value_text(trace, launch, event.value);
      texts.push_back(text + (event.skipped ? " skipped" : ""));
    }
    return texts;
  }

  Trace trace = load_trace("tests/kernels/trace/fixtures/version1.wwt", system::disk());
};

TEST_F(TraceVersion1, HoldsItsSourceAndLaunches) {
  EXPECT_TRUE(trace.finished);
  EXPECT_EQ(trace.device, (DeviceInfo{DeviceKind::cpu, "CPU interpreter"}));
  EXPECT_EQ(trace.files.at(0).name, "version1.cu");
  EXPECT_THAT(trace.files.at(0).text, AllOf(StartsWith("__constant__"), testing::EndsWith("(t == 0);\n}\n")));
  EXPECT_THAT(trace.kernels, ElementsAre(Field(&Kernel::name, "spread"), Field(&Kernel::name, "tally")));
  ASSERT_THAT(trace.launches, ElementsAre(Field(&Launch::kernel, 0U), Field(&Launch::kernel, 1U)));
  const LaunchConfig& config = trace.launches[0].config;
  EXPECT_EQ(config.grid, Dim3{2});
  EXPECT_EQ(config.block, Dim3{4});
  EXPECT_THAT(config.arguments, ElementsAre(Field(&Argument::name, "x"), Field(&Argument::name, "y")));
}

TEST_F(TraceVersion1, HoldsItsResultsFaultsAndOutput) {
  EXPECT_EQ(final_cells("x", Scalar::i32), "1 2 3 4 5 6 7 ");
  EXPECT_EQ(final_cells("y", Scalar::f32), "1.5 ? 3.5 ? ");
  EXPECT_EQ(final_cells("scale", Scalar::f32), "0.5 ");
  EXPECT_EQ(final_cells("total", Scalar::i32), "14 ");
  EXPECT_EQ(output_of(trace), "thread 0\nthread 1\n");
  EXPECT_THAT(trace.launches.at(0).faults,
              ElementsAre(AllOf(Field(&Fault::kind, FaultKind::out_of_bounds), Field(&Fault::block, 1U),
                                Field(&Fault::thread, 3U))));
  EXPECT_THAT(trace.launches.at(1).faults, ElementsAre(AllOf(Field(&Fault::kind, FaultKind::failed_assert),
                                                             Field(&Fault::text, "t == 0"))));
}

TEST_F(TraceVersion1, HoldsEveryEvent) {
  EXPECT_THAT(events_of(0, 3),
              ElementsAre("5 t=3", "6 x=0 skipped", "6 cell=0", "7", "8 cell=5", "8", "8 other=6", "9"));
  EXPECT_THAT(events_of(1, 1), ElementsAre("13 t=1", "14", "14 total=14", "15", "17"));
  std::ostringstream all;
  write_events(trace, all);
  EXPECT_EQ(std::ranges::count(all.str(), '\n'), 78);
  EXPECT_EQ(decode_trace(encode_trace(trace), "again.wwt"), trace);
}

}  // namespace
}  // namespace warpwalk::tests
