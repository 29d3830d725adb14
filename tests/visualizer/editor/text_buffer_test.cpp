#include "visualizer/editor/text_buffer.hpp"

#include <gtest/gtest.h>

#include <random>

#include "visualizer/editor/keystroke.hpp"
#include "visualizer/editor/line_notes.hpp"

namespace warpwalk {
namespace {

// A bar marks the cursor.
TextBuffer marked(std::string text) {
  const std::size_t at = text.find('|');
  TextBuffer buffer(text.erase(at, 1));
  buffer.move_to(at);
  return buffer;
}

std::string shown(const TextBuffer& buffer) {
  return std::string(buffer.text()).insert(buffer.cursor(), "|");
}

std::string after(const std::string& text, const std::vector<Keystroke>& strokes) {
  TextBuffer buffer = marked(text);
  for (const Keystroke& stroke : strokes) edit_text(buffer, stroke, 2);
  return shown(buffer);
}

Keystroke with_ctrl(EditKey key) { return {key, "", true}; }
Keystroke with_shift(EditKey key) { return {key, "", false, true}; }
Keystroke letter(const char* name) { return {EditKey::letter, name, true}; }

TEST(TextBuffer, MovesAndErasesWholeCharacters) {
  EXPECT_EQ(after("aé漢😀|", {{EditKey::left}, {EditKey::backspace}}), "aé|😀");
  EXPECT_EQ(after("|é😀b", {{EditKey::right}, {EditKey::erase}}), "é|b");
  EXPECT_EQ(after("|", {{EditKey::left}, {EditKey::backspace}, {EditKey::erase}, letter("z")}), "|");
}

TEST(TextBuffer, MovesByWords) {
  EXPECT_EQ(after("|größe_1 += x", {with_ctrl(EditKey::right)}), "größe_1| += x");
  EXPECT_EQ(after("a| += x", {with_ctrl(EditKey::right)}), "a +=| x");
  EXPECT_EQ(after("a\n  |b", {with_ctrl(EditKey::left), with_ctrl(EditKey::left)}), "a|\n  b");
  EXPECT_EQ(after("int sum |", {with_ctrl(EditKey::backspace)}), "int |");
  TextBuffer buffer("x[index] = 1");
  buffer.select_word(4);
  EXPECT_EQ(buffer.selected_text(), "index");
}

TEST(TextBuffer, KeepsItsColumnThroughShortLinesAndTabs) {
  EXPECT_EQ(after("abcde|f\nx\n\tyz", {{EditKey::down}, {EditKey::down}}), "abcdef\nx\n\ty|z");
  EXPECT_EQ(after("a|\nb\nc\nd", {{EditKey::page_down}}), "a\nb\nc|\nd");
  EXPECT_EQ(after("  ab|", {{EditKey::home}}), "  |ab");
  EXPECT_EQ(after("  |ab", {{EditKey::home}}), "|  ab");
}

TEST(TextBuffer, IndentsAsTheFileDoes) {
  EXPECT_EQ(after("    if (a) {|", {{EditKey::enter}}), "    if (a) {\n        |");
  EXPECT_EQ(after("\tf() {|}", {{EditKey::enter}}), "\tf() {\n\t\t|\n\t}");
  EXPECT_EQ(after("  a;|", {{EditKey::enter}, {EditKey::enter}}), "  a;\n\n  |");
  EXPECT_EQ(after("|  a;", {{EditKey::enter}}), "\n|  a;");
  EXPECT_EQ(after("{\n  a;|", {{EditKey::enter}, {EditKey::text, "}"}}), "{\n  a;\n}|");
  EXPECT_EQ(after("    a|", {{EditKey::tab}}), "    a   |");
  EXPECT_EQ(after("  a|b", {with_shift(EditKey::tab)}), "a|b");
  const Keystroke down = with_shift(EditKey::down);
  EXPECT_EQ(after("|a\n\nb\nc", {down, down, down, {EditKey::tab}}), "  a\n\n  b|\nc");
}

TEST(TextBuffer, CutsAndPastes) {
  TextBuffer buffer = marked("one |two");
  edit_text(buffer, with_shift(EditKey::end), 1);
  EXPECT_EQ(edit_text(buffer, letter("x"), 1), "two");
  edit_text(buffer, {EditKey::paste, "a\r\nb"}, 1);
  edit_line(buffer, {EditKey::paste, " c\nd\n"});
  EXPECT_EQ(shown(buffer), "one a\nbc d|");
}

TEST(TextBuffer, UndoesAWordAtATime) {
  TextBuffer buffer;
  for (const char c : std::string("int sum")) buffer.type({&c, 1});
  buffer.erase(CursorMove::left);
  buffer.erase(CursorMove::left);
  for (const char* expected : {"int sum|", "int|", "|"}) {
    buffer.undo();
    EXPECT_EQ(shown(buffer), expected);
  }
  buffer.redo();
  EXPECT_EQ(shown(buffer), "int|");
  buffer.type("!");
  buffer.redo();
  EXPECT_EQ(shown(buffer), "int!|");
}

TEST(TextBuffer, KeepsLineEndsAndTheByteOrderMark) {
  TextBuffer buffer("\ufeffa\r\nb\r\n");
  EXPECT_EQ(buffer.text(), "a\nb\n");
  buffer.break_line();
  EXPECT_EQ(buffer.file_contents(), "\ufeff\r\na\r\nb\r\n");
  EXPECT_EQ(TextBuffer("a\nb").file_contents(), "a\nb");
}

TEST(TextBuffer, AnyStrokesCanBeUndoneAndRedone) {
  const std::string start = "f() {\n\té = 1;\n\n  }\n";
  const std::vector<std::string> texts{"x", "}", "{", " ", "漢", "v"};
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    TextBuffer buffer(start);
    for (int k = 0; k < 60; ++k) {
      const auto key = static_cast<EditKey>(random() % static_cast<unsigned>(EditKey::escape));
      edit_text(buffer, {key, texts[random() % texts.size()], random() % 4 == 0, random() % 3 == 0}, 2);
      ASSERT_LE(buffer.selection_end(), buffer.text().size());
      ASSERT_NE(buffer.text()[buffer.cursor()] & 0xc0, 0x80);
    }
    const std::string end = buffer.text();
    for (int k = 0; k < 60; ++k) buffer.undo();
    ASSERT_EQ(buffer.text(), start);
    for (int k = 0; k < 60; ++k) buffer.redo();
    ASSERT_EQ(buffer.text(), end);
  }
}

TEST(LineNotes, FollowTheirLines) {
  const std::vector<LineNote> notes{{0, true, "a"}, {2, false, "c"}};
  EXPECT_EQ(follow_edits(notes, "a\nb\nc\n", "a\nb\ncc\n"), notes);
  EXPECT_EQ(follow_edits(notes, "a\nb\nc\n", "a\nnew\nb\nc\n"),
            (std::vector<LineNote>{notes[0], {3, false, "c"}}));
  EXPECT_EQ(follow_edits(notes, "a\nb\nc\n", "b\nc\n"), (std::vector<LineNote>{{1, false, "c"}}));
}

}  // namespace
}  // namespace warpwalk
