// The editor and its two dialogs as the screen sees them, with the keys and buttons that bring them up.
#pragma once

#include <optional>

#include "visualizer/panels/editor_panel.hpp"
#include "visualizer/panels/launch_dialog.hpp"
#include "visualizer/panels/open_dialog.hpp"

namespace warpwalk {

class EditingPanels {
 public:
  // First in every frame. Returns whether they took the keyboard, which the other panels must then leave
  // alone.
  bool take_keys(Canvas& canvas, EditState& state, EditCommands& commands);

  // Open, Edit and Launch, at the left end of `room`, which is cut back.
  void show_buttons(Canvas& canvas, Rect& room, EditState& state);

  // While state.editor_open.
  void show_editor(Canvas& canvas, Rect rect, EditState& state, EditCommands& commands);

  // Last in every frame.
  void show_dialogs(Canvas& canvas, EditState& state, EditCommands& commands);

 private:
  bool press(const Keystroke& stroke, EditState& state, EditCommands& commands);
  void browse(const EditState& state);

  EditorPanel editor_;
  LaunchDialog launch_;
  std::optional<OpenDialog> open_;
  std::optional<double> draft_due_;
};

}  // namespace warpwalk
