// The dialog for opening a file.
#pragma once

#include "app/window/editor/file_browser.hpp"
#include "app/window/panels/text_input.hpp"

namespace warpwalk::panels {

class OpenDialog {
 public:
  explicit OpenDialog(const std::filesystem::path& folder) : browser_(folder) {}

  void press(const editor::Keystroke& stroke, EditCommands& commands);
  void show(Canvas& canvas, EditCommands& commands);
  [[nodiscard]] bool closed() const { return closed_; }

 private:
  void choose(EditCommands& commands);
  void show_entries(Canvas& canvas, Rect rect, EditCommands& commands);

  editor::FileBrowser browser_;
  TextArea field_{editor::EditorView::Look::field};
  bool follows_selection_ = true;
  bool closed_ = false;
};

}  // namespace warpwalk::panels
