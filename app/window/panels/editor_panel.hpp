// The source as text to edit, with its buttons and whatever the user must be told about the file.
#pragma once

#include "app/window/panels/text_input.hpp"

namespace warpwalk::panels {

class EditorPanel {
 public:
  void press(const editor::Keystroke& stroke, EditState& state, EditCommands& commands);
  void show(Canvas& canvas, Rect rect, EditState& state, EditCommands& commands, bool focused);

 private:
  TextArea area_{editor::EditorView::Look::source};
  std::filesystem::path source_;
  std::vector<editing::LineNote> seen_notes_;
};

}  // namespace warpwalk::panels
