// The drawings that need no trace: timing bars, the scrubber and source text.

#include <gmock/gmock.h>

#include "tests/support/samples/layout_checks.hpp"
#include "visualizer/diagrams/scrubber.hpp"
#include "visualizer/diagrams/source_listing.hpp"
#include "visualizer/diagrams/timing_bars.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;

TEST(TimingBars, AreToScaleAndSayWhereTheyComeFrom) {
  const results::Timing timing{.device = "Test card",
                               .date = "2026-01-31",
                               .recorded = true,
                               .runs = {{.label = "slow", .size = "n = 2^20", .median_ms = 2},
                                        {.label = "fast", .size = "n = 2^22", .median_ms = 0.5}}};
  const diagrams::Drawing drawing =
      draw_timing(test_style(), {400, diagrams::timing_height(timing)}, timing, {});
  EXPECT_THAT(texts_of(drawing), IsSupersetOf({"recorded on Test card, 2026-01-31", "n = 2^20", "n = 2^22",
                                               "2.00 ms", "500 µs"}));
  EXPECT_THAT(layout_faults(drawing), IsEmpty());
  std::vector<float> bars;
  for (const diagrams::Shape& shape : drawing.shapes) {
    const auto* box = std::get_if<diagrams::Box>(&shape);
    if (box != nullptr && box->fill != test_style().theme.inset) bars.push_back(box->rect.width);
  }
  EXPECT_THAT(bars, ElementsAre(400, 100));
}

TEST(TimingBars, KeepTheirDateBesideALongDeviceName) {
  const results::Timing timing{
      .device = "A graphics card with a very long name indeed, for laptops",
      .date = "2026-01-31",
      .runs = std::vector<results::TimedRun>(9, {.label = "run", .size = "n = 1", .median_ms = 1})};
  const diagrams::Drawing drawing = draw_timing(test_style(), {400, 140}, timing, {});
  EXPECT_THAT(texts_of(drawing), Contains(testing::EndsWith("2026-01-31")));
  EXPECT_THAT(layout_faults(drawing), IsEmpty());
}

TEST(TimingBars, RoundIntoTheRightUnit) {
  EXPECT_EQ(diagrams::duration_text(0.04123), "41.2 µs");
  EXPECT_EQ(diagrams::duration_text(0.9999), "1.00 ms");
  EXPECT_EQ(diagrams::duration_text(1500), "1.50 s");
}

TEST(ScrubberTrack, MapsEveryStepThereAndBack) {
  const diagrams::Scrubber scrubber{500, 137};
  for (std::uint32_t step = 0; step < 137; ++step) EXPECT_EQ(scrubber.step_at(scrubber.x_of(step)), step);
  EXPECT_EQ(scrubber.step_at(-50), 0);
  EXPECT_EQ(scrubber.step_at(900), 136);
}

TEST(ScrubberTrack, KeepsALaunchAmongCrowdedMarks) {
  std::vector<replay::Mark> marks;
  marks.reserve(5000);
  for (std::uint32_t step = 0; step < 5000; ++step) marks.push_back({step, "round"});
  marks[2501] = {2501, "second_pass", true};
  const diagrams::Drawing drawing = draw_scrubber(test_style(), {500, 5000}, 0, marks, {});
  EXPECT_THAT(texts_of(drawing), Contains("second_pass"));
  EXPECT_THAT(layout_faults(drawing), IsEmpty());
}

TEST(SourceListing, ColoursWordsAndExpandsTabs) {
  const diagrams::Listing listing =
      make_listing(test_style(), "\tint i=threadIdx.x+1; // if\r\n/* for\nint */ \"if\"", 600);
  ASSERT_EQ(listing.rows.size(), 3);
  using enum diagrams::TokenClass;
  EXPECT_THAT(
      listing.rows[0].spans,
      ElementsAre(diagrams::ListingSpan{"int", keyword, 4}, diagrams::ListingSpan{"i=", plain, 8},
                  diagrams::ListingSpan{"threadIdx", cuda_word, 10}, diagrams::ListingSpan{".x+", plain, 19},
                  diagrams::ListingSpan{"1", literal, 22}, diagrams::ListingSpan{";", plain, 23},
                  diagrams::ListingSpan{"//", comment, 25}, diagrams::ListingSpan{"if", comment, 28}));
  EXPECT_THAT(listing.rows[2].spans,
              ElementsAre(diagrams::ListingSpan{"int", comment, 0}, diagrams::ListingSpan{"*/", comment, 4},
                          diagrams::ListingSpan{"\"if\"", literal, 7}));
}

TEST(SourceListing, ShrinksALongCommentAndNotTheCode) {
  const diagrams::Listing listing =
      make_listing(test_style(), "// " + std::string(58, 'x') + "\nint a;", 540);
  EXPECT_EQ(listing.rows.size(), 2);
  EXPECT_EQ(listing.font.size, 16);
  EXPECT_EQ(listing.comment_font.size, 13.5F);
}

TEST(SourceListing, WrapsALongLineAndLosesNothing) {
  const std::string word(300, 'x');
  const diagrams::Listing listing = make_listing(test_style(), "a = " + word + ";\nb", 400);
  std::string first_line;
  for (const diagrams::ListingRow& row : listing.rows) {
    for (const diagrams::ListingSpan& span : row.spans) first_line += row.line == 1 ? span.text : "";
  }
  EXPECT_EQ(first_line, "a=" + word + ";");
  EXPECT_EQ(listing.top_of(2), listing.height() - listing.row_height);
  EXPECT_GT(listing.rows.size(), 6);
}

}  // namespace
}  // namespace warpwalk::tests
