#include "visualizer/editor/editor_view.hpp"

#include <gmock/gmock.h>

#include "tests/visualizer/diagrams/layout_checks.hpp"

namespace warpwalk {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

TextBuffer long_source() {
  std::string text;
  for (int line = 0; line < 120; ++line)
    text += "\tfloat größe = 1;  // " + std::string(line, 'x') + " 漢字\n";
  return TextBuffer(text + std::string(200, ' ') + "last");
}

const Text& text_in(const Drawing& drawing, const std::string& words) {
  for (const Shape& shape : drawing.shapes) {
    if (const auto* text = std::get_if<Text>(&shape); text != nullptr && text->text == words) return *text;
  }
  throw std::out_of_range(words + " is not drawn");
}

TEST(EditorView, StaysInItsFrameWhereverItIsScrolled) {
  TextBuffer buffer = long_source();
  buffer.select_all();
  const std::vector<LineNote> notes{
      {1, true, std::string(150, 'w')}, {1, false, "two\nlines"}, {120, true, "x"}};
  for (const Size frame : {Size{190, 60}, Size{523, 417}, Size{1300, 900}}) {
    EditorView view;
    view.update(test_style(), frame, buffer, notes);
    for (int turn = 0; turn < 12; ++turn) {
      EXPECT_THAT(layout_faults(view.draw(test_style(), buffer, true)), IsEmpty());
      view.scroll(TextAxis::down, 13);
      view.scroll(TextAxis::across, 21);
    }
  }
}

TEST(EditorView, PutsNotesUnderTheirLineInEitherTheme) {
  const TextBuffer buffer("int a\nb = 2;");
  for (const Theme& theme : {Theme{}, dark_theme()}) {
    const Style style{test_style().fonts, theme};
    EditorView view;
    view.update(style, {500, 300}, buffer, {{0, true, "expected a \";\""}, {1, false, "unused"}});
    const Drawing drawing = view.draw(style, buffer, true);
    EXPECT_THAT(texts_of(drawing), ElementsAre("1", "int", "a", "Error: expected a \";\"", "2", "b", "=", "2",
                                               ";", "Warning: unused"));
    EXPECT_EQ(text_in(drawing, "int").colour, theme.keyword);
    EXPECT_EQ(text_in(drawing, "1").colour, theme.error);
    EXPECT_EQ(text_in(drawing, "Warning: unused").colour, theme.warning);
    EXPECT_EQ(view.position_at(buffer, text_in(drawing, "=").at), buffer.text().find('='));
  }
}

TEST(EditorView, FollowsTheCursorBothWays) {
  TextBuffer buffer = long_source();
  EditorView view;
  view.update(test_style(), {400, 200}, buffer);
  EXPECT_THAT(texts_of(view.draw(test_style(), buffer, true)), Not(Contains("121")));
  buffer.move(CursorMove::bottom);
  view.reveal_cursor(buffer);
  const Drawing drawing = view.draw(test_style(), buffer, true);
  EXPECT_THAT(texts_of(drawing), Contains("121"));
  EXPECT_EQ(view.position_at(buffer, text_in(drawing, "last").at), buffer.text().find("last"));

  view.drag_thumb(TextAxis::down, {0, 0});
  view.drag_thumb(TextAxis::across, {0, 0});
  EXPECT_EQ(view.position_at(buffer, {0, 5}), 0);
}

}  // namespace
}  // namespace warpwalk
