#include <gmock/gmock.h>

#include "app/window/course/layout/code_layout.hpp"
#include "app/window/course/layout/map_layout.hpp"
#include "app/window/course/layout/prose_layout.hpp"
#include "kernels/system/disk.hpp"
#include "lessons/engine/lesson/shown_page.hpp"
#include "tests/support/samples/layout_checks.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::IsEmpty;
using testing::Not;

const lesson::Course& course_to_lay_out() {
  static const lesson::Course course = lesson::shipped_course(system::disk());
  return course;
}

TEST(CourseLayout, TheMapHasEveryLessonInFull) {
  const lesson::Course& course = course_to_lay_out();
  for (const float width : {650.0F, 1374.0F, 1480.0F}) {
    const diagrams::Drawing map = layout::draw_course_map(test_style(), course, {}, width);
    EXPECT_THAT(layout_faults(map), IsEmpty());
    EXPECT_EQ(map.hits.size(), course.lessons.size());
    EXPECT_THAT(texts_of(map), Not(Contains(EndsWith("…")))) << width;
  }
}

TEST(CourseLayout, EveryPagesWordsAndTableFitTheirWidth) {
  const lesson::Course& course = course_to_lay_out();
  for (const lesson::Lesson& lesson : course.lessons) {
    for (const lesson::LessonPage& page : lesson.pages) {
      const lesson::ShownPage shown = show_page(page, {}, course.glossary);
      EXPECT_THAT(layout_faults(layout::draw_prose(test_style(), shown.text, 296, diagrams::font::body)),
                  IsEmpty())
          << page.title;
      EXPECT_THAT(layout_faults(layout::draw_prose_table(test_style(), shown.table, {620, 500})), IsEmpty())
          << page.title;
    }
  }
}

TEST(CourseLayout, ProseKeepsPunctuationWithItsWordAndMarksTerms) {
  const lesson::Glossary glossary{{"spare thread", {"spare thread"}, "One past the end."}};
  const lesson::Prose prose = lesson::set_prose("Stop each spare thread at `i < n`, always.", glossary);
  for (int width = 100; width < 400; width += 7) {
    const diagrams::Drawing drawing =
        layout::draw_prose(test_style(), prose, static_cast<float>(width), diagrams::font::body);
    EXPECT_LE(drawing.size.width, static_cast<float>(width) + 0.01F);
    EXPECT_THAT(tooltips_of(drawing), Contains("One past the end."));
    for (const diagrams::Shape& shape : drawing.shapes) {
      const auto* text = std::get_if<diagrams::Text>(&shape);
      EXPECT_FALSE(text != nullptr && text->text == "," && text->at.x == 0) << width;
    }
  }
}

TEST(CourseLayout, LinesOfOneNameAreJoinedAcrossVersions) {
  const lesson::CodeVersion left{
      "A", {"a.cu", "one\ntwo\nthree\n"}, {{1, "index"}, {2, "index"}, {3, "only here"}}};
  const lesson::CodeVersion right{"B", {"b.cl", "zero\none\n"}, {{2, "index"}}};
  const diagrams::Drawing drawing = layout::draw_versions(test_style(), left, right, 900, "index");
  EXPECT_THAT(layout_faults(drawing), IsEmpty());
  ASSERT_THAT(tooltips_of(drawing), ElementsAre("index", "index", "only here"));
  std::vector<float> ends;
  for (const diagrams::Shape& shape : drawing.shapes) {
    if (const auto* curve = std::get_if<diagrams::Curve>(&shape))
      ends.insert(ends.end(), {curve->from.y, curve->to.y});
  }
  EXPECT_THAT(ends, ElementsAre(drawing.hits[0].rect.centre().y, drawing.hits[1].rect.centre().y));
}

}  // namespace
}  // namespace warpwalk::tests
