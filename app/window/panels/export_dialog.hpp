// The dialog for saving the view as a picture, an animation or a page.
#pragma once

#include "app/window/panels/panel.hpp"
#include "app/window/panels/text_input.hpp"

namespace warpwalk::panels {

class ExportDialog {
 public:
  // Suggests a name that no file has yet.
  explicit ExportDialog(session::UiState& ui);

  void press(const PanelContext& context, const editor::Keystroke& stroke);
  void show(const PanelContext& context);

 private:
  void choose_format(session::UiState& ui, std::size_t format);
  void show_formats(const PanelContext& context, Rect& room);
  void show_progress(const PanelContext& context, Rect room);

  editing::TextBuffer path_;
  TextArea field_{editor::EditorView::Look::field};
};

}  // namespace warpwalk::panels
