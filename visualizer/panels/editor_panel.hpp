// The source as text to edit, with its buttons and whatever the user must be told about the file.
#pragma once

#include "visualizer/editor/edit_state.hpp"
#include "visualizer/panels/text_input.hpp"

namespace warpwalk {

class EditorPanel {
 public:
  void press(const Keystroke& stroke, EditState& state, EditCommands& commands);
  void show(Canvas& canvas, Rect rect, EditState& state, EditCommands& commands, bool focused);

 private:
  TextArea area_{EditorView::Look::source};
  std::filesystem::path source_;
  std::vector<LineNote> seen_notes_;
};

}  // namespace warpwalk
