// The dialog for opening a file.
#pragma once

#include "visualizer/editor/edit_state.hpp"
#include "visualizer/editor/file_browser.hpp"
#include "visualizer/panels/text_input.hpp"

namespace warpwalk {

class OpenDialog {
 public:
  explicit OpenDialog(const std::filesystem::path& folder) : browser_(folder) {}

  void press(const Keystroke& stroke, EditCommands& commands);
  void show(Canvas& canvas, EditCommands& commands);
  [[nodiscard]] bool closed() const { return closed_; }

 private:
  void choose(EditCommands& commands);
  void show_entries(Canvas& canvas, Rect rect, EditCommands& commands);

  FileBrowser browser_;
  TextArea field_{EditorView::Look::field};
  bool follows_selection_ = true;
  bool closed_ = false;
};

}  // namespace warpwalk
