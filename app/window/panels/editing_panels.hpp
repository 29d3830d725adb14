// The editor and its two dialogs as the screen sees them, with the keys and buttons that bring them up.
#pragma once

#include <optional>

#include "app/window/panels/editor_panel.hpp"
#include "app/window/panels/launch_dialog.hpp"
#include "app/window/panels/open_dialog.hpp"
#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

// Edit and Launch, at the right end of `room`, which is cut back. Only the main kernel has them, and not in a
// talk.
void show_edit_buttons(const PanelContext& context, Rect& room);

class EditingPanels {
 public:
  // First in every frame. Returns whether they took the keyboard, which the other panels must then leave
  // alone.
  bool take_keys(Canvas& canvas, EditState& state, EditCommands& commands);

  void browse(const EditState& state);

  // While state.editor_open.
  void show_editor(Canvas& canvas, Rect rect, EditState& state, EditCommands& commands);

  // Over the other panels.
  void show_dialogs(Canvas& canvas, EditState& state, EditCommands& commands);

  // Last in every frame.
  void keep_draft(Canvas& canvas, const EditState& state, EditCommands& commands);

 private:
  bool press(const editor::Keystroke& stroke, EditState& state, EditCommands& commands);

  EditorPanel editor_;
  LaunchDialog launch_;
  std::optional<OpenDialog> open_;
  std::optional<double> draft_due_;
};

}  // namespace warpwalk::panels
