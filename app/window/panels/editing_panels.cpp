#include "app/window/panels/editing_panels.hpp"

#include <imgui.h>

#include "app/window/panels/widgets.hpp"

namespace warpwalk::panels {

void EditingPanels::browse(const EditState& state) {
  open_.emplace(state.shipped ? "." : state.source.parent_path());
}

bool EditingPanels::press(const editor::Keystroke& stroke, EditState& state, EditCommands& commands) {
  const bool has_source = !state.source.empty();
  if (open_) {
    open_->press(stroke, commands);
    if (open_->closed()) open_.reset();
  } else if (state.form_open) {
    launch_.press(stroke, state, commands);
  } else if (stroke.is_ctrl('o')) {
    browse(state);
  } else if (stroke.is_ctrl('l')) {
    state.form_open = !state.form.fields.empty();
  } else if (stroke.is_ctrl('e') && has_source) {
    state.editor_open = !state.editor_open;
  } else if (stroke.is_ctrl('s') && has_source) {
    commands.actions.push_back(editing::EditAction::save);
  } else if (stroke.key == editor::EditKey::enter && stroke.ctrl) {
    commands.actions.push_back(editing::EditAction::run);
  } else if (state.editor_open) {
    editor_.press(stroke, state, commands);
  } else {
    return false;
  }
  return true;
}

bool EditingPanels::take_keys(Canvas& canvas, EditState& state, EditCommands& commands) {
  // One of ImGui's own fields is being typed in.
  if (ImGui::GetIO().WantTextInput) return false;
  bool taken = false;
  for (const editor::Keystroke& stroke : read_keystrokes(canvas)) taken |= press(stroke, state, commands);
  return taken || open_ || state.form_open || state.editor_open;
}

void show_edit_buttons(const PanelContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  EditState& state = context.workspace.editing;
  if (state.source.empty() || context.ui.presenting) return;
  const auto add = [&](const char* text, const char* tooltip) {
    const Rect rect = room.cut_right(canvas.text_width(text) + 26);
    room.cut_right(6);
    return button(canvas, rect, text, ButtonLook::plain, tooltip);
  };
  if (&context.workspace == &context.ui.main) {
    if (!state.editor_open) state.editor_open = add("Edit", "Edit the source (Ctrl+E)");
    if (!state.form.fields.empty())
      state.form_open |= add("Launch…", "Set the grid, the block and the arguments (Ctrl+L)");
  }
  if (!state.edited() || state.editor_open) return;
  room.cut_right(6);
  add_right_label(canvas, room, "edited", 12, canvas.theme().warning);
}

void EditingPanels::show_editor(Canvas& canvas, Rect rect, EditState& state, EditCommands& commands) {
  editor_.show(canvas, rect, state, commands, !open_ && !state.form_open && !ImGui::GetIO().WantTextInput);
}

void EditingPanels::show_dialogs(Canvas& canvas, EditState& state, EditCommands& commands) {
  if (open_) {
    open_->show(canvas, commands);
    if (open_->closed()) open_.reset();
  } else if (state.form_open) {
    launch_.show(canvas, state, commands);
  }
}

void EditingPanels::keep_draft(Canvas& canvas, const EditState& state, EditCommands& commands) {
  if (state.buffer.text() == state.kept_text) {
    draft_due_.reset();
    return;
  }
  // Writing at every key would make typing wait for the disk.
  constexpr double draft_delay_seconds = 0.5;
  draft_due_ = draft_due_.value_or(ImGui::GetTime() + draft_delay_seconds);
  if (const double wait = *draft_due_ - ImGui::GetTime(); wait > 0) {
    canvas.redraw_in(wait);
  } else {
    commands.actions.push_back(editing::EditAction::keep_draft);
    draft_due_.reset();
  }
}

}  // namespace warpwalk::panels
