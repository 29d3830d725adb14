#include "app/window/editor/editor_view.hpp"

#include <gmock/gmock.h>

#include "tests/support/samples/layout_checks.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

editing::TextBuffer long_source() {
  std::string text;
  for (int line = 0; line < 120; ++line)
    text += "\tfloat größe = 1;  // " + std::string(line, 'x') + " 漢字\n";
  return editing::TextBuffer(text + std::string(200, ' ') + "last");
}

const diagrams::Text& text_in(const diagrams::Drawing& drawing, const std::string& words) {
  for (const diagrams::Shape& shape : drawing.shapes) {
    if (const auto* text = std::get_if<diagrams::Text>(&shape); text != nullptr && text->text == words)
      return *text;
  }
  throw std::out_of_range(words + " is not drawn");
}

TEST(EditorView, StaysInItsFrameWhereverItIsScrolled) {
  editing::TextBuffer buffer = long_source();
  buffer.select_all();
  const std::vector<editing::LineNote> notes{
      {1, true, std::string(150, 'w')}, {1, false, "two\nlines"}, {120, true, "x"}};
  for (const diagrams::Size frame :
       {diagrams::Size{190, 60}, diagrams::Size{523, 417}, diagrams::Size{1300, 900}}) {
    editor::EditorView view;
    view.update(test_style(), frame, buffer, notes);
    for (int turn = 0; turn < 12; ++turn) {
      EXPECT_THAT(layout_faults(view.draw(test_style(), buffer, true)), IsEmpty());
      view.scroll(editor::TextAxis::down, 13);
      view.scroll(editor::TextAxis::across, 21);
    }
  }
}

TEST(EditorView, PutsNotesUnderTheirLineInEitherTheme) {
  const editing::TextBuffer buffer("int a\nb = 2;");
  for (const diagrams::Theme& theme : {diagrams::Theme{}, diagrams::dark_theme()}) {
    const diagrams::Style style{test_style().fonts, theme};
    editor::EditorView view;
    view.update(style, {500, 300}, buffer, {{0, true, "expected a \";\""}, {1, false, "unused"}});
    const diagrams::Drawing drawing = view.draw(style, buffer, true);
    EXPECT_THAT(texts_of(drawing), ElementsAre("1", "int", "a", "Error: expected a \";\"", "2", "b", "=", "2",
                                               ";", "Warning: unused"));
    EXPECT_EQ(text_in(drawing, "int").colour, theme.keyword);
    EXPECT_EQ(text_in(drawing, "1").colour, theme.error);
    EXPECT_EQ(text_in(drawing, "Warning: unused").colour, theme.warning);
    EXPECT_EQ(view.position_at(buffer, text_in(drawing, "=").at), buffer.text().find('='));
  }
}

TEST(EditorView, FollowsTheCursorBothWays) {
  editing::TextBuffer buffer = long_source();
  editor::EditorView view;
  view.update(test_style(), {400, 200}, buffer);
  EXPECT_THAT(texts_of(view.draw(test_style(), buffer, true)), Not(Contains("121")));
  buffer.move(editing::CursorMove::bottom);
  view.reveal_cursor(buffer);
  const diagrams::Drawing drawing = view.draw(test_style(), buffer, true);
  EXPECT_THAT(texts_of(drawing), Contains("121"));
  EXPECT_EQ(view.position_at(buffer, text_in(drawing, "last").at), buffer.text().find("last"));

  view.drag_thumb(editor::TextAxis::down, {0, 0});
  view.drag_thumb(editor::TextAxis::across, {0, 0});
  EXPECT_EQ(view.position_at(buffer, {0, 5}), 0);
}

}  // namespace
}  // namespace warpwalk::tests
