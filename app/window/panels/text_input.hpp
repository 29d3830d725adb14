// The keyboard, clipboard and mouse, for anything that edits text.
#pragma once

#include <string>
#include <vector>

#include "app/session/editing/edit_state.hpp"
#include "app/window/editor/editor_view.hpp"
#include "app/window/editor/keystroke.hpp"
#include "app/window/panels/canvas.hpp"

namespace warpwalk::panels {

using editing::EditCommands;
using editing::EditState;

// This frame's, in the order in which they were struck.
std::vector<editor::Keystroke> read_keystrokes(Canvas& canvas);

// Empty text leaves the clipboard as it is.
void copy_to_clipboard(const std::string& text);

// Paints text and lets the mouse select and scroll in it.
class TextArea {
 public:
  explicit TextArea(editor::EditorView::Look look) : view_(look) {}

  // Returns whether the mouse went down in it.
  bool show(Canvas& canvas, const std::string& name, Rect rect, editing::TextBuffer& buffer, bool focused,
            const std::vector<editing::LineNote>& notes = {});

  // As show(), in a field's box.
  bool show_field(Canvas& canvas, const std::string& name, Rect rect, editing::TextBuffer& buffer,
                  bool focused, bool wrong = false);

  void follow_cursor() { follows_cursor_ = true; }
  [[nodiscard]] std::size_t page() const { return view_.rows_in_sight(); }

 private:
  void press(editing::TextBuffer& buffer, Point at);
  void turn_wheel();

  editor::EditorView view_;
  bool follows_cursor_ = false;
  bool held_ = false;
  bool selecting_ = false;
  std::optional<editor::TextAxis> thumb_;
  Point wheel_;  // Less than a row or column of a touchpad's movement.
};

}  // namespace warpwalk::panels
