#include "visualizer/panels/keys.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>

#include "visualizer/panels/cards.hpp"
#include "visualizer/panels/widgets.hpp"

namespace warpwalk {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 15> key_list{{
    {"Right, Left", "Step forward, step back"},
    {"Home, End", "First step, last step"},
    {"Space", "Play or pause"},
    {"G", "Step by line, by barrier or by launch"},
    {"1, 2, 3", "Threads, Memory, Tree"},
    {"Down, Up", "Select the next thread, the one before"},
    {"], [", "Select the next block, the one before"},
    {"F", "Go to the next finding"},
    {"W", "Show a race going wrong"},
    {"Tab", "Choose a control, then use Enter or the arrows"},
    {"K", "Choose a kernel, with Down, Up and Enter"},
    {"R", "Read the file and run it again"},
    {"Esc", "Cancel a run, close a list, or let go of the thread"},
    {"?", "List the keys"},
    {"Ctrl+Q", "Quit"},
}};

// For keys that repeat while held, which takes frames.
bool struck(Canvas& canvas, ImGuiKey key) {
  if (ImGui::IsKeyDown(key)) canvas.redraw_in(ImGui::GetIO().KeyRepeatRate);
  return ImGui::IsKeyPressed(key);
}

bool pressed(ImGuiKey key) { return ImGui::IsKeyPressed(key, false); }

void handle_overlay_keys(const PanelContext& context) {
  Focus& focus = context.focus;
  const bool enter = pressed(ImGuiKey_Enter) || pressed(ImGuiKey_KeypadEnter);
  if (focus.overlay == Overlay::picker) {
    if (struck(context.canvas, ImGuiKey_DownArrow) && focus.entry + 1 < context.workspace.entries.size())
      ++focus.entry;
    if (struck(context.canvas, ImGuiKey_UpArrow) && focus.entry > 0) --focus.entry;
    if (enter) context.commands.open = focus.entry;
  }
  if (enter || pressed(ImGuiKey_Escape) || ImGui::GetIO().InputQueueCharacters.contains('?')) focus = {};
}

void move_block(Player& player, bool up) {
  Selection selection = player.selection();
  if (up && selection.block + 1 < player.config().grid.count()) ++selection.block;
  if (!up && selection.block > 0) --selection.block;
  player.select(selection);
}

void move_thread(Player& player, bool up) {
  Selection selection = player.selection();
  const auto last = static_cast<std::uint32_t>(player.config().block.count() - 1);
  if (!selection.thread) {
    selection.thread = up ? 0 : last;
  } else {
    selection.thread = up ? std::min(*selection.thread + 1, last) : std::max(*selection.thread, 1U) - 1;
  }
  player.select(selection);
}

// By character, not by key, so that they work on any keyboard layout.
void handle_character(const PanelContext& context, ImWchar character) {
  Player& player = context.workspace.player;
  if (character >= 'A' && character <= 'Z') character += 'a' - 'A';
  if (character == '?') context.focus = {Overlay::keys};
  if (character == 'k') context.focus = {Overlay::picker, context.workspace.entry};
  if (character == 'r') context.commands.run_again = true;
  if (!player.run()) return;
  if (character >= '1' && character < '1' + tab_names.size())
    player.view = static_cast<ViewKind>(character - '1');
  if (character == 'g')
    player.pace = static_cast<Pace>((static_cast<std::size_t>(player.pace) + 1) % pace_names.size());
  if (character == '[' || character == ']') move_block(player, character == ']');
  if (character == 'f') player.next_finding();
  if (character == 'w' && first_race(*player.run())) context.commands.try_orders = true;
}

void handle_player_keys(Canvas& canvas, Player& player) {
  const Point arrow = canvas.arrows_taken() ? Point{} : canvas.arrow_stroke();
  if (arrow.x > 0 || struck(canvas, ImGuiKey_PageDown)) player.forward();
  if (arrow.x < 0 || struck(canvas, ImGuiKey_PageUp)) player.back();
  if (pressed(ImGuiKey_Home)) player.seek(0);
  if (pressed(ImGuiKey_End)) player.seek(player.last_step());
  if (pressed(ImGuiKey_Space)) player.toggle_play();
  if (arrow.y != 0) move_thread(player, arrow.y > 0);
}

void handle_escape(const PanelContext& context) {
  Workspace& workspace = context.workspace;
  if (!workspace.activity.empty()) {
    context.commands.cancel = true;
  } else if (workspace.orders.busy) {
    context.commands.leave_orders = true;
  } else if (context.canvas.has_focus()) {
    context.canvas.drop_focus();
  } else if (workspace.player.run()) {
    workspace.origin.close();
    workspace.player.unmark();
    workspace.player.select({workspace.player.selection().block});
  }
}

}  // namespace

void handle_keys(const PanelContext& context) {
  const ImGuiIO& io = ImGui::GetIO();
  // In a quick stroke, Ctrl may be up again by the frame that sees Q go down.
  if ((io.KeyCtrl || ImGui::IsKeyReleased(ImGuiMod_Ctrl)) && pressed(ImGuiKey_Q))
    context.commands.quit = true;
  // A number is being typed.
  if (ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) return;
  if (context.focus.overlay != Overlay::none) {
    handle_overlay_keys(context);
    return;
  }
  for (const ImWchar character : io.InputQueueCharacters) handle_character(context, character);
  if (context.workspace.player.run()) handle_player_keys(context.canvas, context.workspace.player);
  if (pressed(ImGuiKey_Escape)) handle_escape(context);
}

void show_keys(const PanelContext& context) {
  Canvas& canvas = context.canvas;
  constexpr float row_height = 31;
  constexpr Size size{600, 84 + (row_height * key_list.size())};
  const Rect rect{(canvas.size().width - size.width) / 2, (canvas.size().height - size.height) / 2,
                  size.width, size.height};
  bool close = canvas.begin_overlay(rect);
  Rect room = rect.inset(28, 20);
  Rect heading = room.cut_top(34);
  close |= button(canvas, heading.cut_right(76), "Close");
  canvas.label(heading, "Keys", font::title, canvas.theme().text);
  room.cut_top(10);
  for (const auto& [keys, meaning] : key_list) {
    Rect row = room.cut_top(row_height);
    canvas.label(row.cut_left(150), keys, font::code, canvas.theme().accent);
    canvas.label(row, meaning, font::body, canvas.theme().text);
  }
  Canvas::end_overlay();
  if (close) context.focus = {};
}

}  // namespace warpwalk
