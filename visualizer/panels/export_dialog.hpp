// The dialog for saving the view as a picture, an animation or a page.
#pragma once

#include "visualizer/panels/panel.hpp"
#include "visualizer/panels/text_input.hpp"

namespace warpwalk {

class ExportDialog {
 public:
  // Suggests a name that no file has yet.
  explicit ExportDialog(Desk& desk);

  void press(const PanelContext& context, const Keystroke& stroke);
  void show(const PanelContext& context);

 private:
  void choose_format(Desk& desk, std::size_t format);
  void show_formats(const PanelContext& context, Rect& room);
  void show_progress(const PanelContext& context, Rect room);

  TextBuffer path_;
  TextArea field_{EditorView::Look::field};
};

}  // namespace warpwalk
