#include "visualizer/diagrams/drawing_parts.hpp"

#include <gmock/gmock.h>

#include "tests/support/samples/layout_checks.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string shortened(Scalar scalar, double value, std::size_t characters) {
  return diagrams::shorten_number(scalar, from_double(scalar, value), characters);
}

TEST(DrawingParts, NumbersAreRoundedToFitAndNeverCut) {
  EXPECT_EQ(shortened(Scalar::i32, 19900, 5), "19900");
  EXPECT_EQ(shortened(Scalar::i32, 161991000, 5), "1.6e8");
  EXPECT_EQ(shortened(Scalar::f64, 1.0 / 3, 5), "0.333");
  EXPECT_EQ(shortened(Scalar::f32, -0.0000125, 5), "-1e-5");
  EXPECT_EQ(shortened(Scalar::i32, 123, 2), "…");
}

TEST(DrawingParts, FloatsDoNotLookRounderThanTheyAre) {
  EXPECT_EQ(shortened(Scalar::f32, 161991000, 12), "161991008");
  EXPECT_EQ(diagrams::characters_wanted(Scalar::f32, from_double(Scalar::f32, 130.02234)), 9U);
  EXPECT_EQ(diagrams::characters_wanted(Scalar::f32, from_double(Scalar::f32, 1.0 / 3)), 5U);
}

TEST(DrawingParts, TextWrapsAndElidesAtWholeCharacters) {
  const diagrams::Fonts& fonts = test_style().fonts;
  const float five = fonts.width("00000", diagrams::font::code);
  EXPECT_THAT(fonts.wrap("ab cd ef\n\nééééééé", diagrams::font::code, five),
              ElementsAre("ab cd", "ef", "", "ééééé", "éé"));
  EXPECT_EQ(fonts.elide("ééééééé", diagrams::font::code, five), "éééé…");
  EXPECT_EQ(fonts.elide("ééééé", diagrams::font::code, five), "ééééé");
  EXPECT_THAT(fonts.wrap("ab", diagrams::font::code, 0), ElementsAre("a", "b"));
}

TEST(DrawingParts, ACellKeepsItsBadgeOffItsValueAtAnySize) {
  for (const int height : {24, 30, 36, 48}) {
    diagrams::Drawing drawing{{100, 100}};
    add_cell(drawing, test_style(),
             {.rect = {10, 10, 44, static_cast<float>(height)}, .value = 1234, .thread = 1023});
    EXPECT_THAT(texts_of(drawing), ElementsAre("1234", "t1023"));
    EXPECT_THAT(layout_faults(drawing), IsEmpty()) << height;
  }
}

TEST(DrawingParts, APageFollowsTheFocusUntilItIsTurned) {
  EXPECT_EQ(diagrams::choose_page({}, "x", 100, 32, 70).first, 64);
  const diagrams::Page last = diagrams::choose_page({.pages = {{"x", 9}}}, "x", 100, 32, 0);
  EXPECT_EQ(last.first, 96);
  EXPECT_EQ(last.end, 100);
}

TEST(LayoutChecks, FindOverlapsAndOverruns) {
  diagrams::Drawing drawing{{100, 40}};
  drawing.add(diagrams::Text{{0, 20}, "first"});
  drawing.add(diagrams::Text{{10, 24}, "second"});
  drawing.add(diagrams::Box{{90, 0, 20, 10}});
  EXPECT_THAT(layout_faults(drawing),
              ElementsAre(HasSubstr("overlaps \"first\""), HasSubstr("leaves the frame")));
}

}  // namespace
}  // namespace warpwalk::tests
