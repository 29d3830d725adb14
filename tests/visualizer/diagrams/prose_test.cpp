#include "visualizer/diagrams/prose.hpp"

#include <gmock/gmock.h>

#include "tests/support/samples/layout_checks.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::IsEmpty;

std::vector<std::string> code_in(std::string_view prose) {
  std::vector<std::string> code;
  for (const diagrams::TextRun& run : diagrams::split_code(prose)) {
    if (run.is_code) code.push_back(run.text);
  }
  return code;
}

TEST(CodeInProse, LiesBetweenBackticks) {
  EXPECT_THAT(code_in("reads `in` (`t < 4`), then `a[0]`.\n`b`'s"), ElementsAre("in", "t < 4", "a[0]", "b"));
  EXPECT_EQ(diagrams::plain_text("reads `in`.\n\nThen `out`\n"), "reads in.\n\nThen out\n");
}

TEST(CodeInProse, LeavesTheUsersOwnBackticks) {
  for (const char* text : {"one ` alone", "``", "in `x`.cu", "in a`b`c", "undefined `f' and `g'", "`a\nb`",
                           "it says \"use `n` here\""})
    EXPECT_EQ(diagrams::plain_text(text), text);
  EXPECT_THAT(code_in("fails `c != '`' && \"`n` is 0\"` here"), ElementsAre("c != '`' && \"`n` is 0\""));
  EXPECT_THAT(code_in("line 3\n\tx = 1;  // sets `x` here"), ElementsAre("x = 1;  // sets `x` here"));

  diagrams::Drawing drawing{{400, 20}};
  add_label(drawing, test_style(), {0, 0, 400, 20}, "// sets `x` here", diagrams::font::code, {});
  EXPECT_THAT(texts_of(drawing), ElementsAre("// sets `x` here"));
}

TEST(CodeInProse, IsDrawnInTheMonoFace) {
  diagrams::Drawing drawing{{400, 20}};
  add_label(drawing, test_style(), {0, 0, 400, 20}, "reads `in` twice", diagrams::font::body, {},
            diagrams::Align::right);
  std::vector<diagrams::Face> faces;
  for (const diagrams::Shape& shape : drawing.shapes) {
    if (const auto* text = std::get_if<diagrams::Text>(&shape)) faces.push_back(text->font.face);
  }
  EXPECT_THAT(faces, ElementsAre(diagrams::Face::regular, diagrams::Face::mono, diagrams::Face::regular));
  EXPECT_THAT(texts_of(drawing), ElementsAre("reads in twice"));
  EXPECT_NEAR(test_style().fonts.bounds(std::get<diagrams::Text>(drawing.shapes.back())).right(), 400, 0.01);
}

TEST(CodeInProse, WrapsAndIsCutShortWithinAnyWidth) {
  const std::string prose =
      "Reads `tile[ty][tx + 1]`, é, and `größe`.\n\nThen `a_very_long_name_of_an_array`.";
  const auto letters = [](std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
    return text;
  };
  for (int pixels = 20; pixels < 420; pixels += 7) {
    const auto width = static_cast<float>(pixels);
    diagrams::Drawing paragraph{{width, paragraph_height(test_style(), prose, diagrams::font::body, width)}};
    add_paragraph(paragraph, test_style(), {0, 0, width, paragraph.size.height}, prose, diagrams::font::body,
                  {});
    std::string drawn;
    for (const std::string& line : texts_of(paragraph)) drawn += line;
    EXPECT_EQ(letters(drawn), letters(diagrams::plain_text(prose))) << width;
    EXPECT_THAT(layout_faults(paragraph), IsEmpty()) << width;

    diagrams::Drawing label{{width, 20}};
    add_label(label, test_style(), {0, 0, width, 20},
              "Reads `tile[ty][tx + 1]`, and `a_very_long_name_of_an_array`", diagrams::font::body, {});
    EXPECT_THAT(texts_of(label), ElementsAre(EndsWith("…"))) << width;
    EXPECT_THAT(layout_faults(label), IsEmpty()) << width;
  }
}

}  // namespace
}  // namespace warpwalk::tests
