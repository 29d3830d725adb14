// The keyboard, with no toolkit in it, and what each stroke does to text.
#pragma once

#include <cstdint>
#include <string>

#include "app/session/editing/text_buffer.hpp"

namespace warpwalk::editor {

enum class EditKey : std::uint8_t {
  text,
  letter,  // With Ctrl.
  paste,
  left,
  right,
  up,
  down,
  page_up,
  page_down,
  home,
  end,
  backspace,
  erase,
  enter,
  tab,
  escape,
};

struct Keystroke {
  EditKey key = EditKey::text;
  std::string text;  // What was typed or pasted, or the letter in lower case.
  bool ctrl = false;
  bool shift = false;

  [[nodiscard]] bool is_ctrl(char letter) const { return key == EditKey::letter && text[0] == letter; }
};

// Each returns what goes to the clipboard; empty for nothing. PageUp and PageDown move by `page` lines.
std::string edit_text(editing::TextBuffer& buffer, const Keystroke& stroke, std::size_t page);
std::string edit_line(editing::TextBuffer& buffer, const Keystroke& stroke);

}  // namespace warpwalk::editor
