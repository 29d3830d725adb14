#include "app/window/panels/keys.hpp"

#include <imgui.h>

#include <algorithm>

#include "app/session/clicks.hpp"
#include "app/session/run_labels.hpp"
#include "app/window/panels/cards.hpp"
#include "app/window/panels/picker.hpp"

namespace warpwalk::panels {
namespace {

// For keys that repeat while held, which takes frames.
bool struck(Canvas& canvas, ImGuiKey key) {
  if (ImGui::IsKeyDown(key)) canvas.redraw_in(ImGui::GetIO().KeyRepeatRate);
  return ImGui::IsKeyPressed(key);
}

bool pressed(ImGuiKey key) { return ImGui::IsKeyPressed(key, false); }

void handle_overlay_keys(const PanelContext& context) {
  Focus& focus = context.focus;
  // A control that Tab chose takes Enter itself.
  const bool enter = Canvas::enter_pressed() && !context.canvas.has_focus();
  if (focus.overlay == Overlay::picker || focus.overlay == Overlay::second_picker) {
    const float stroke = context.canvas.arrow_stroke().y;
    if (stroke > 0 && focus.entry + 1 < context.ui.main.entries.size()) ++focus.entry;
    if (stroke < 0 && focus.entry > 0) --focus.entry;
    if (enter) pick(context, focus.entry);
  }
  if (enter || pressed(ImGuiKey_Escape)) focus = {};
  if (ImGui::GetIO().InputQueueCharacters.contains('?'))
    focus = {focus.overlay == Overlay::keys ? Overlay::none : Overlay::keys};
}

template <typename Act>
void for_each_open(const PanelContext& context, Act act) {
  act(context.ui.main, context.desk_commands.main);
  if (context.ui.compared) act(*context.ui.compared, context.desk_commands.compared);
}

void handle_desk_character(const PanelContext& context, ImWchar character) {
  session::UiState& ui = context.ui;
  session::Preferences& preferences = ui.preferences;
  if (character == '?') context.focus = {Overlay::keys};
  if (character == 'k') context.focus = {Overlay::picker, ui.main.entry};
  if (character == 'm') context.desk_commands.to_map = true;
  if (character == 's') context.focus = {Overlay::settings};
  if (character == 'x' && ui.main.player.run() && !ui.presenting) context.focus = {Overlay::exporting};
  if (character == 'c') toggle_comparing(context);
  if (character == 'r')
    for_each_open(context,
                  [](session::Workspace&, session::Commands& commands) { commands.run_again = true; });
  if (character == 'p') ui.presenting = !ui.presenting;
  if (character == 'd') preferences.dark = !preferences.dark;
  if (character == 'a') ui.main.answer_shown = !ui.main.answer_shown;
  if (character == '<' || character == '>')
    preferences.speed_percent =
        session::next_choice(session::speed_percents, preferences.speed_percent, character == '>');
}

void handle_run_character(const PanelContext& context, ImWchar character) {
  session::Player& player = context.workspace.player;
  if (character >= '1' && character < '1' + view_names.size()) {
    player.view = static_cast<ViewKind>(character - '1');
    context.ui.pane = session::Pane::diagram;
  }
  if (character == 'g') player.next_pace();
  if (character == '[' || character == ']') move_block(player, character == ']');
  if (character == 't') player.toggle_following();
  if (character == 'f') player.next_finding();
  if (character == 'w' && session::first_race(*player.run())) context.commands.try_orders = true;
  if (character == '+' || character == '=') ++context.focus.zoom;
  if (character == '-') --context.focus.zoom;
  if (character == 'h' || character == 'l') context.focus.pan += character == 'l' ? 1 : -1;
  if (character == '0')
    for_each_open(context, [](session::Workspace& each, session::Commands&) { each.player.unzoom(); });
}

// One step past the last reveals the answer, so a clicker's two buttons are enough.
void step_in_talk(const PanelContext& context, bool forwards) {
  session::Player& player = context.workspace.player;
  session::Workspace& asker = context.ui.main;
  const bool at_question = player.step() == player.last_step() && !asker.description.question.text.empty();
  if (at_question && asker.answer_shown != forwards) {
    asker.answer_shown = forwards;
  } else if (forwards) {
    player.forward();
  } else {
    player.back();
  }
}

void handle_player_keys(const PanelContext& context) {
  Canvas& canvas = context.canvas;
  session::Player& player = context.workspace.player;
  const Point arrow = canvas.arrows_taken() ? Point{} : canvas.arrow_stroke();
  const bool forwards = arrow.x > 0 || struck(canvas, ImGuiKey_PageDown);
  const bool backwards = arrow.x < 0 || struck(canvas, ImGuiKey_PageUp);
  if (pressed(ImGuiKey_Home)) player.seek(0);
  if (pressed(ImGuiKey_End)) player.seek(player.last_step());
  if (context.ui.presenting) {
    if (forwards || arrow.y > 0 || pressed(ImGuiKey_Space)) step_in_talk(context, true);
    if (backwards || arrow.y < 0) step_in_talk(context, false);
    return;
  }
  if (forwards) player.forward();
  if (backwards) player.back();
  if (pressed(ImGuiKey_Space)) player.toggle_play();
  if (arrow.y != 0) move_thread(player, arrow.y > 0);
}

void handle_escape(const PanelContext& context) {
  bool stopped = false;
  for_each_open(context, [&](const session::Workspace& workspace, session::Commands& commands) {
    commands.cancel = !workspace.activity.empty();
    commands.leave_orders = workspace.orders.busy;
    stopped |= commands.cancel || commands.leave_orders;
  });
  if (stopped) return;
  if (context.canvas.has_focus()) {
    context.canvas.drop_focus();
  } else if (context.ui.presenting) {
    context.ui.presenting = false;
  } else {
    for_each_open(context, [](session::Workspace& workspace, session::Commands&) {
      workspace.origin.close();
      workspace.player.unmark();
      if (workspace.player.run()) workspace.player.select({workspace.player.selection().block});
    });
  }
}

void handle_chords(const PanelContext& context) {
  // In a quick stroke, Ctrl may be up again by the frame that sees the other key go down.
  if (!ImGui::GetIO().KeyCtrl && !ImGui::IsKeyReleased(ImGuiMod_Ctrl)) return;
  int& percent = context.ui.preferences.text_percent;
  if (pressed(ImGuiKey_Q)) context.desk_commands.quit = true;
  if (pressed(ImGuiKey_Equal) || pressed(ImGuiKey_KeypadAdd))
    percent = session::next_choice(session::text_percents, percent, true);
  if (pressed(ImGuiKey_Minus) || pressed(ImGuiKey_KeypadSubtract))
    percent = session::next_choice(session::text_percents, percent, false);
}

}  // namespace

void handle_keys(const PanelContext& context, bool typing) {
  handle_chords(context);
  if (typing) return;
  // A number is being typed.
  if (ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) return;
  if (context.focus.overlay != Overlay::none) {
    handle_overlay_keys(context);
    return;
  }
  // By character, not by key, so that they work on any keyboard layout.
  for (ImWchar character : ImGui::GetIO().InputQueueCharacters) {
    if (character >= 'A' && character <= 'Z') character += 'a' - 'A';
    handle_desk_character(context, character);
    if (context.workspace.player.run()) handle_run_character(context, character);
  }
  if (pressed(ImGuiKey_F5)) context.ui.presenting = !context.ui.presenting;
  if (context.workspace.player.run()) handle_player_keys(context);
  if (pressed(ImGuiKey_Escape)) handle_escape(context);
}

}  // namespace warpwalk::panels
