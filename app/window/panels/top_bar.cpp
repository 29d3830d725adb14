#include "app/window/panels/top_bar.hpp"

#include <algorithm>
#include <array>

#include "app/window/panels/picker.hpp"
#include "app/window/panels/trouble_panel.hpp"
#include "app/window/panels/widgets.hpp"

namespace warpwalk::panels {
namespace {

void show_picker_button(const PanelContext& context, Rect picker_button) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  const session::Workspace& workspace = context.workspace;
  const Pointer pointer = canvas.region("picker", picker_button);
  canvas.paint(Box{picker_button, pointer.hovering ? theme.page : theme.panel, {theme.border}, 7});
  Rect inside = picker_button.inset(12, 0);
  const Point arrow = inside.cut_right(14).centre();
  canvas.paint(diagrams::Triangle{
      {arrow.x - 5, arrow.y - 3}, {arrow.x + 5, arrow.y - 3}, {arrow.x, arrow.y + 4}, theme.muted});
  if (inside.width > 240) inside.cut_left(canvas.label(inside, "Kernel", font::body, theme.muted) + 10);
  canvas.label(inside, workspace.entries.at(workspace.entry).title, font::body, theme.text);
  if (pointer.hovering) canvas.tooltip("Choose a kernel (K)");
  if (pointer.clicked) context.focus = {Overlay::picker, workspace.entry};
}

void show_activity(const PanelContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  show_cancel(context, room.cut_right(80));
  room.cut_right(10);
  if (room.width > 120) {
    Rect words = room;
    words.cut_left(34);
    room.cut_right(
        canvas.label(words, context.workspace.activity, font::label, canvas.theme().accent, Align::right));
  }
  spinner(canvas, room.cut_right(30).centre());
}

void show_panes(const PanelContext& context, Rect& room, std::span<const session::Pane> panes) {
  constexpr std::array<const char*, 3> names{"Notes", "Diagram", "Source"};  // By Pane.
  for (const session::Pane pane : panes) {
    const char* name = names.at(static_cast<std::size_t>(pane));
    const Rect rect = room.cut_left(context.canvas.text_width(name) + 20).inset(1, 0);
    if (button(context.canvas, rect, name,
               pane_in_sight(context.ui, panes) == pane ? ButtonLook::chosen : ButtonLook::plain))
      context.ui.pane = pane;
  }
}

}  // namespace

void show_device(Canvas& canvas, Rect& room, float widest, const DeviceInfo& device) {
  const diagrams::Theme& theme = canvas.theme();
  const std::string text = "Recorded on: " + device.name;
  const Rect pill = room.cut_right(std::min(canvas.text_width(text) + 36, widest));
  canvas.paint(Box{pill, theme.wash(theme.good), {}, 7});
  canvas.label(pill.inset(12, 0), text, font::label, theme.good, Align::centre);
  if (canvas.region("device", pill).hovering) {
    canvas.tooltip(
        device.kind == DeviceKind::gpu
            ? "The kernel ran on this GPU and recorded its own steps."
            : "No GPU was used: the compiled kernel ran on this computer's processor, by a GPU's rules.");
  }
  room.cut_right(8);
}

session::Pane pane_in_sight(const session::UiState& ui, std::span<const session::Pane> panes) {
  return std::ranges::count(panes, ui.pane) != 0 ? ui.pane : session::Pane::source;
}

void show_top_bar(const PanelContext& context, Rect rect, std::span<const session::Pane> panes) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  session::UiState& ui = context.ui;
  canvas.paint(Box{rect.inset(-2, 0), theme.panel});
  canvas.paint(diagrams::Line{{0, rect.bottom()}, {rect.right() + 2, rect.bottom()}, {theme.border}});
  const bool wide = panes.empty();
  Rect room = rect.inset(wide ? 12 : 5, (rect.height - 34) / 2);
  if (rect.width >= 1540)
    canvas.label(room.cut_left(122).inset(8, 0), "warpwalk", {Face::bold, 20}, theme.text);
  const char* way_back = ui.has_page ? "Lesson" : "Course";
  (ui.has_page ? context.desk_commands.to_page : context.desk_commands.to_map) |=
      button(canvas, room.cut_left(wide ? 80 : 60), way_back, ButtonLook::plain,
             ui.has_page ? "Back to the page that you left. M goes to the course map" : "The course map (M)");
  room.cut_left(wide ? 8 : 4);
  show_picker_button(context, room.cut_left(std::min(rect.width * (wide ? 0.24F : 0.14F), 340.0F)));
  room.cut_left(8);
  show_panes(context, room, panes);

  const auto action = [&](const char* name, const char* tooltip) {
    const Rect place = room.cut_right(canvas.text_width(name) + (wide ? 32 : 16));
    room.cut_right(wide ? 8 : 4);
    return button(canvas, place, name, ButtonLook::plain, tooltip);
  };
  const auto& run = context.workspace.player.run();
  // Without a run, the middle panel says this.
  const bool working = run && !context.workspace.activity.empty();
  if (run && room.width > 720) {
    show_device(canvas, room, std::min(room.width - 520, 420.0F), run->replay.trace().device);
  }
  if (action("Settings", "Theme, text size, motion and keys (S)")) context.focus = {Overlay::settings};
  if (run && action("Export", "Save this view as a picture, an animation or a page (X)"))
    context.focus = {Overlay::exporting};
  if (action("Present", "Fill the screen, for a talk (P)")) ui.presenting = true;
  if (working && room.width < 240) {
    show_activity(context, room);
    return;
  }
  if (action(ui.compared ? "Stop comparing" : "Compare", "Two kernels side by side (C)"))
    toggle_comparing(context);
  if (working) show_activity(context, room);
}

}  // namespace warpwalk::panels
