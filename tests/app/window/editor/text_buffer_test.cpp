#include "app/session/editing/text_buffer.hpp"

#include <gtest/gtest.h>

#include <random>

#include "app/session/editing/line_notes.hpp"
#include "app/window/editor/keystroke.hpp"

namespace warpwalk::tests {
namespace {

// A bar marks the cursor.
editing::TextBuffer marked(std::string text) {
  const std::size_t at = text.find('|');
  editing::TextBuffer buffer(text.erase(at, 1));
  buffer.move_to(at);
  return buffer;
}

std::string shown(const editing::TextBuffer& buffer) {
  return std::string(buffer.text()).insert(buffer.cursor(), "|");
}

std::string after(const std::string& text, const std::vector<editor::Keystroke>& strokes) {
  editing::TextBuffer buffer = marked(text);
  for (const editor::Keystroke& stroke : strokes) editor::edit_text(buffer, stroke, 2);
  return shown(buffer);
}

editor::Keystroke with_ctrl(editor::EditKey key) { return {key, "", true}; }
editor::Keystroke with_shift(editor::EditKey key) { return {key, "", false, true}; }
editor::Keystroke letter(const char* name) { return {editor::EditKey::letter, name, true}; }

TEST(TextBuffer, MovesAndErasesWholeCharacters) {
  EXPECT_EQ(after("aé漢😀|", {{editor::EditKey::left}, {editor::EditKey::backspace}}), "aé|😀");
  EXPECT_EQ(after("|é😀b", {{editor::EditKey::right}, {editor::EditKey::erase}}), "é|b");
  EXPECT_EQ(
      after("|",
            {{editor::EditKey::left}, {editor::EditKey::backspace}, {editor::EditKey::erase}, letter("z")}),
      "|");
}

TEST(TextBuffer, MovesByWords) {
  EXPECT_EQ(after("|größe_1 += x", {with_ctrl(editor::EditKey::right)}), "größe_1| += x");
  EXPECT_EQ(after("a| += x", {with_ctrl(editor::EditKey::right)}), "a +=| x");
  EXPECT_EQ(after("a\n  |b", {with_ctrl(editor::EditKey::left), with_ctrl(editor::EditKey::left)}),
            "a|\n  b");
  EXPECT_EQ(after("int sum |", {with_ctrl(editor::EditKey::backspace)}), "int |");
  editing::TextBuffer buffer("x[index] = 1");
  buffer.select_word(4);
  EXPECT_EQ(buffer.selected_text(), "index");
}

TEST(TextBuffer, KeepsItsColumnThroughShortLinesAndTabs) {
  EXPECT_EQ(after("abcde|f\nx\n\tyz", {{editor::EditKey::down}, {editor::EditKey::down}}),
            "abcdef\nx\n\ty|z");
  EXPECT_EQ(after("a|\nb\nc\nd", {{editor::EditKey::page_down}}), "a\nb\nc|\nd");
  EXPECT_EQ(after("  ab|", {{editor::EditKey::home}}), "  |ab");
  EXPECT_EQ(after("  |ab", {{editor::EditKey::home}}), "|  ab");
}

TEST(TextBuffer, IndentsAsTheFileDoes) {
  EXPECT_EQ(after("    if (a) {|", {{editor::EditKey::enter}}), "    if (a) {\n        |");
  EXPECT_EQ(after("\tf() {|}", {{editor::EditKey::enter}}), "\tf() {\n\t\t|\n\t}");
  EXPECT_EQ(after("  a;|", {{editor::EditKey::enter}, {editor::EditKey::enter}}), "  a;\n\n  |");
  EXPECT_EQ(after("|  a;", {{editor::EditKey::enter}}), "\n|  a;");
  EXPECT_EQ(after("{\n  a;|", {{editor::EditKey::enter}, {editor::EditKey::text, "}"}}), "{\n  a;\n}|");
  EXPECT_EQ(after("    a|", {{editor::EditKey::tab}}), "    a   |");
  EXPECT_EQ(after("  a|b", {with_shift(editor::EditKey::tab)}), "a|b");
  const editor::Keystroke down = with_shift(editor::EditKey::down);
  EXPECT_EQ(after("|a\n\nb\nc", {down, down, down, {editor::EditKey::tab}}), "  a\n\n  b|\nc");
}

TEST(TextBuffer, CutsAndPastes) {
  editing::TextBuffer buffer = marked("one |two");
  editor::edit_text(buffer, with_shift(editor::EditKey::end), 1);
  EXPECT_EQ(editor::edit_text(buffer, letter("x"), 1), "two");
  editor::edit_text(buffer, {editor::EditKey::paste, "a\r\nb"}, 1);
  editor::edit_line(buffer, {editor::EditKey::paste, " c\nd\n"});
  EXPECT_EQ(shown(buffer), "one a\nbc d|");
}

TEST(TextBuffer, UndoesAWordAtATime) {
  editing::TextBuffer buffer;
  for (const char c : std::string("int sum")) buffer.type({&c, 1});
  buffer.erase(editing::CursorMove::left);
  buffer.erase(editing::CursorMove::left);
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
  editing::TextBuffer buffer("\ufeffa\r\nb\r\n");
  EXPECT_EQ(buffer.text(), "a\nb\n");
  buffer.break_line();
  EXPECT_EQ(buffer.file_contents(), "\ufeff\r\na\r\nb\r\n");
  EXPECT_EQ(editing::TextBuffer("a\nb").file_contents(), "a\nb");
}

TEST(TextBuffer, AnyStrokesCanBeUndoneAndRedone) {
  const std::string start = "f() {\n\té = 1;\n\n  }\n";
  const std::vector<std::string> texts{"x", "}", "{", " ", "漢", "v"};
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    editing::TextBuffer buffer(start);
    for (int k = 0; k < 60; ++k) {
      const auto key =
          static_cast<editor::EditKey>(random() % static_cast<unsigned>(editor::EditKey::escape));
      editor::edit_text(buffer, {key, texts[random() % texts.size()], random() % 4 == 0, random() % 3 == 0},
                        2);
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
  const std::vector<editing::LineNote> notes{{0, true, "a"}, {2, false, "c"}};
  EXPECT_EQ(editing::follow_edits(notes, "a\nb\nc\n", "a\nb\ncc\n"), notes);
  EXPECT_EQ(editing::follow_edits(notes, "a\nb\nc\n", "a\nnew\nb\nc\n"),
            (std::vector<editing::LineNote>{notes[0], {3, false, "c"}}));
  EXPECT_EQ(editing::follow_edits(notes, "a\nb\nc\n", "b\nc\n"),
            (std::vector<editing::LineNote>{{1, false, "c"}}));
}

}  // namespace
}  // namespace warpwalk::tests
