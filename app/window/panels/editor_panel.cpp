#include "app/window/panels/editor_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/window/panels/widgets.hpp"
#include "kernels/compiler/stray_characters.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::panels {
namespace {

constexpr Font message_font{Face::regular, 14};
constexpr float button_height = 30;

struct ActionButton {
  const char* text;
  const char* tooltip;
  editing::EditAction action;
  ButtonLook look = ButtonLook::plain;
};

// At the right end of `room`, which is cut back.
bool add_button(Canvas& canvas, Rect& room, const char* text, const char* tooltip, ButtonLook look) {
  const Rect rect = room.cut_right(canvas.text_width(text) + 24);
  room.cut_right(6);
  return button(canvas, rect.inset(0, (rect.height - button_height) / 2), text, look, tooltip);
}

void add_actions(Canvas& canvas, Rect& room, EditCommands& commands,
                 const std::vector<ActionButton>& buttons) {
  for (const auto& [text, tooltip, action, look] : buttons) {
    if (add_button(canvas, room, text, tooltip, look)) commands.actions.push_back(action);
  }
}

void show_heading(Canvas& canvas, Rect room, EditState& state, EditCommands& commands) {
  if (add_button(canvas, room, "Done", "Go back to the steps. Your edits are kept (Esc)", ButtonLook::plain))
    state.editor_open = false;
  const ButtonLook if_edited = state.edited() ? ButtonLook::plain : ButtonLook::disabled;
  std::vector<ActionButton> buttons{
      {"Run", "Run this text (Ctrl+Enter)", editing::EditAction::run, ButtonLook::primary}};
  if (!state.shipped)
    buttons.push_back({"Save", "Write the file and run it (Ctrl+S)", editing::EditAction::save, if_edited});
  buttons.push_back(
      {"Reset",
       state.shipped ? "Go back to the kernel as shipped (Ctrl+R)" : "Go back to the saved file (Ctrl+R)",
       editing::EditAction::reset, if_edited});
  add_actions(canvas, room, commands, buttons);
  const diagrams::Theme& theme = canvas.theme();
  room.cut_left(canvas.label(room, state.source.filename().string(), font::heading, theme.text) + 10);
  if (state.edited()) canvas.label(room, "edited", font::label, theme.warning);
}

// Takes a strip off the bottom of `room`.
void show_banner(Canvas& canvas, Rect& room, const std::string& text, Colour colour, EditCommands& commands,
                 const std::vector<ActionButton>& buttons = {}) {
  const float height = std::min(paragraph_height(canvas.style(), text, message_font, room.width - 40),
                                4 * line_pitch(message_font));
  Rect rect = room.cut_bottom(height + 20 + (buttons.empty() ? 0 : button_height + 6)).inset(8, 3);
  canvas.paint(Box{rect, canvas.theme().wash(colour), {canvas.theme().tint(colour)}, 6});
  rect = rect.inset(12, 7);
  canvas.paragraph(rect.cut_top(height + 0.5F), text, message_font, canvas.theme().text);
  add_actions(canvas, rect, commands, buttons);
}

// The repair is one edit, which Ctrl+Z undoes.
void offer_repair(Canvas& canvas, Rect& room, EditState& state, EditCommands& commands) {
  std::vector<compiler::StrayCharacter> strays = compiler::find_stray_characters(state.buffer.text());
  std::erase_if(strays, [](const compiler::StrayCharacter& stray) { return !stray.plain; });
  if (strays.empty()) return;
  const std::string text =
      fmt::format("Line {} has {}, as pasted code often does{}.", strays[0].line, strays[0].name,
                  strays.size() > 1 ? fmt::format(", and there are {} in all", strays.size()) : "");
  EditCommands pressed;
  show_banner(canvas, room, text, canvas.theme().warning, pressed,
              {{"Repair and run", "Put plain characters in their place", editing::EditAction::run}});
  if (pressed.actions.empty()) return;
  state.buffer.load(compiler::with_plain_characters(state.buffer.file_contents()));
  commands.actions.push_back(editing::EditAction::run);
}

void show_banners(Canvas& canvas, Rect& room, const EditState& state, EditCommands& commands) {
  const diagrams::Theme& theme = canvas.theme();
  if (state.conflict) {
    show_banner(
        canvas, room,
        fmt::format(
            "{} was changed elsewhere while you had edits here. Choose a version; the other is set aside.",
            state.source.filename().string()),
        theme.warning, commands,
        {{"Take the file's (Ctrl+T)", "", editing::EditAction::take_file},
         {"Keep mine (Ctrl+K)", "", editing::EditAction::keep_mine}});
  } else if (!state.message.empty()) {
    show_banner(canvas, room, state.message, theme.accent, commands);
  }
  if (state.has_other_draft) {
    show_banner(canvas, room, "Another window left different edits to this file.", theme.accent, commands,
                {{"Swap to them (Ctrl+D)", "These edits are kept too", editing::EditAction::other_draft}});
  }
}

}  // namespace

void EditorPanel::press(const editor::Keystroke& stroke, EditState& state, EditCommands& commands) {
  if (stroke.key == editor::EditKey::escape) {
    state.editor_open = false;
  } else if (stroke.is_ctrl('r')) {
    commands.actions.push_back(editing::EditAction::reset);
  } else if (stroke.is_ctrl('k') && state.conflict) {
    commands.actions.push_back(editing::EditAction::keep_mine);
  } else if (stroke.is_ctrl('t') && state.conflict) {
    commands.actions.push_back(editing::EditAction::take_file);
  } else if (stroke.is_ctrl('d') && state.has_other_draft) {
    commands.actions.push_back(editing::EditAction::other_draft);
  } else {
    const bool was_edited = state.edited();
    copy_to_clipboard(edit_text(state.buffer, stroke, area_.page()));
    if (state.edited() != was_edited) state.message.clear();
    area_.follow_cursor();
  }
}

void EditorPanel::show(Canvas& canvas, Rect rect, EditState& state, EditCommands& commands, bool focused) {
  if (std::exchange(source_, state.source) != state.source) area_.follow_cursor();
  const std::vector<editing::LineNote> notes =
      editing::follow_edits(state.notes, state.compiled_text, state.buffer.text());
  const bool are_new = std::exchange(seen_notes_, state.notes) != state.notes;
  // The cursor goes to a new error, unless the user has typed on since the run.
  if (are_new && !notes.empty() && notes.front().is_error && state.compiled_text == state.buffer.text()) {
    if (state.buffer.line_of(state.buffer.cursor()) != notes.front().line)
      state.buffer.move_to(state.buffer.line_end(notes.front().line));
    area_.follow_cursor();
  }

  card(canvas, rect);
  Rect heading = rect.cut_top(46);
  heading.cut_left(card_padding);
  heading.cut_right(8);
  show_heading(canvas, heading, state, commands);
  rect.cut_bottom(5);
  show_banners(canvas, rect, state, commands);
  offer_repair(canvas, rect, state, commands);
  area_.show(canvas, "editor", rect.inset(2, 0), state.buffer, focused, notes);
}

}  // namespace warpwalk::panels
