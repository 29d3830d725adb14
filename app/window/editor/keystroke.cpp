#include "app/window/editor/keystroke.hpp"

#include "kernels/base/words.hpp"

namespace warpwalk::editor {
namespace {

std::string obey_letter(editing::TextBuffer& buffer, const Keystroke& stroke) {
  if (stroke.is_ctrl('a')) buffer.select_all();
  if (stroke.is_ctrl('z') && !stroke.shift) buffer.undo();
  if (stroke.is_ctrl('y') || (stroke.is_ctrl('z') && stroke.shift)) buffer.redo();
  if (!stroke.is_ctrl('c') && !stroke.is_ctrl('x')) return {};
  std::string copied = buffer.selected_text();
  if (stroke.is_ctrl('x')) buffer.paste("");
  return copied;
}

}  // namespace

std::string edit_line(editing::TextBuffer& buffer, const Keystroke& stroke) {
  const editing::CursorMove back = stroke.ctrl ? editing::CursorMove::word_left : editing::CursorMove::left;
  const editing::CursorMove on = stroke.ctrl ? editing::CursorMove::word_right : editing::CursorMove::right;
  switch (stroke.key) {
    case EditKey::letter: return obey_letter(buffer, stroke);
    case EditKey::text: buffer.type(stroke.text); break;
    case EditKey::paste: {
      std::string line(words::trim(stroke.text));
      std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
      buffer.paste(line);
      break;
    }
    case EditKey::left: buffer.move(back, stroke.shift); break;
    case EditKey::right: buffer.move(on, stroke.shift); break;
    case EditKey::home:
      buffer.move(stroke.ctrl ? editing::CursorMove::top : editing::CursorMove::line_start, stroke.shift);
      break;
    case EditKey::end:
      buffer.move(stroke.ctrl ? editing::CursorMove::bottom : editing::CursorMove::line_end, stroke.shift);
      break;
    case EditKey::backspace: buffer.erase(back); break;
    case EditKey::erase: buffer.erase(on); break;
    default: break;
  }
  return {};
}

std::string edit_text(editing::TextBuffer& buffer, const Keystroke& stroke, std::size_t page) {
  switch (stroke.key) {
    case EditKey::paste: buffer.paste(stroke.text); break;
    case EditKey::up: buffer.move_lines(-1, stroke.shift); break;
    case EditKey::down: buffer.move_lines(1, stroke.shift); break;
    case EditKey::page_up: buffer.move_lines(-static_cast<std::ptrdiff_t>(page), stroke.shift); break;
    case EditKey::page_down: buffer.move_lines(static_cast<std::ptrdiff_t>(page), stroke.shift); break;
    case EditKey::enter: buffer.break_line(); break;
    case EditKey::tab: stroke.shift ? buffer.outdent() : buffer.indent(); break;
    default: return edit_line(buffer, stroke);
  }
  return {};
}

}  // namespace warpwalk::editor
