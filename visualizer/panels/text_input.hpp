// The keyboard, clipboard and mouse, for anything that edits text.
#pragma once

#include <string>
#include <vector>

#include "visualizer/editor/editor_view.hpp"
#include "visualizer/editor/keystroke.hpp"
#include "visualizer/panels/canvas.hpp"

namespace warpwalk {

// This frame's, in the order in which they were struck.
std::vector<Keystroke> read_keystrokes(Canvas& canvas);

// Empty text leaves the clipboard as it is.
void copy_to_clipboard(const std::string& text);

// Paints text and lets the mouse select and scroll in it.
class TextArea {
 public:
  explicit TextArea(EditorView::Look look) : view_(look) {}

  // Returns whether the mouse went down in it.
  bool show(Canvas& canvas, const std::string& name, Rect rect, TextBuffer& buffer, bool focused,
            const std::vector<LineNote>& notes = {});

  // As show(), in a field's box.
  bool show_field(Canvas& canvas, const std::string& name, Rect rect, TextBuffer& buffer, bool focused,
                  bool wrong = false);

  void follow_cursor() { follows_cursor_ = true; }
  [[nodiscard]] std::size_t page() const { return view_.rows_in_sight(); }

 private:
  void press(TextBuffer& buffer, Point at);
  void turn_wheel();

  EditorView view_;
  bool follows_cursor_ = false;
  bool held_ = false;
  bool selecting_ = false;
  std::optional<TextAxis> thumb_;
  Point wheel_;  // Less than a row or column of a touchpad's movement.
};

}  // namespace warpwalk
