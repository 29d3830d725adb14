#include "kernels/timing/estimate/card.hpp"

#include <gmock/gmock.h>

#include "kernels/devices/gpu/gpu_info.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/timing/calibration.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using estimate::Card;
using estimate::load_card;
using testing::HasSubstr;

constexpr const char* first_card_format = "tests/kernels/timing/fixtures/version1_card.json";

TEST(Cards, OnlyThoseThatWereMeasuredAreCalibrated) {
  std::map<std::string, bool> calibrated;
  for (const Card& card : estimate::shipped_cards(system::disk())) {
    calibrated[card.name] = card.calibrated;
    EXPECT_EQ(card.median_error > 0, card.calibrated) << card.name;
    EXPECT_NE(card.origin, "") << card.name;
  }
  EXPECT_EQ(calibrated,
            (std::map<std::string, bool>{
                {"a100", false}, {"h100", true}, {"h200", true}, {"rtx4090", false}, {"t4", false}}));
}

TEST(Cards, GiveTheDataSheetsPeaks) {
  for (const auto& [name, tflops] : {std::pair{"T4", 8.1}, {"a100", 19.5}, {"H100", 67}, {"rtx4090", 82.6}})
    EXPECT_NEAR(summary_of(load_card(name, system::disk())).fp32_gflops / 1000, tflops, tflops / 100) << name;
}

TEST(Cards, TheFirstFormatIsReadWhole) {
  EXPECT_EQ(card_file(load_card(first_card_format, system::disk())), system::disk().text(first_card_format));
}

TEST(Cards, AMistakeIsNamedWithItsLine) {
  const ScratchFolder folder;
  const auto error_with = [&](const std::string& right, const std::string& wrong) {
    std::string text = system::disk().text(first_card_format);
    folder.write("mine.json", text.replace(text.find(right), right.size(), wrong));
    return input_error_of([&] { load_card(folder.path() / "mine.json", system::disk()); });
  };
  EXPECT_THAT(error_with("\"sms\": 132", "\"sms\": 0"),
              testing::AllOf(HasSubstr("mine.json:8"), HasSubstr("from 1 to 4096")));
  EXPECT_THAT(error_with("\"sms\": 132", "\"sms\": \"many\""), HasSubstr("must be a number"));
  EXPECT_THAT(error_with("clock_mhz", "clock_mhs"), HasSubstr("clock_mhz"));
  EXPECT_THAT(error_with("\"version\": 1", "\"version\": 2"), HasSubstr("version"));
  EXPECT_THAT(input_error_of([] { load_card("h10", system::disk()); }), HasSubstr("did you mean 'h100'"));
}

TEST(Cards, CalibratingOnAGpuGivesAFileThatLoads) {
  const gpu::GpuSearch search = gpu::find_gpu();
  if (!search.gpu) GTEST_SKIP() << search.problem.text();
  const ScratchFolder folder;
  folder.write("mine.json", card_file(timing::calibrate()));
  const Card card = load_card(folder.path() / "mine.json", system::disk());
  EXPECT_EQ(card.device, search.gpu->name);
  EXPECT_LT(card.l1_cycles, card.l2_cycles);
  EXPECT_LT(card.l2_cycles, card.memory_cycles);
  EXPECT_LT(card[estimate::Group::fp32].latency, card[estimate::Group::fp32_divide].latency);
}

}  // namespace
}  // namespace warpwalk::tests
