#include "visualizer/panels/top_bar.hpp"

#include <algorithm>

#include "visualizer/panels/widgets.hpp"

namespace warpwalk {
namespace {

constexpr Rect picker_button{134, 9, 340, 34};
constexpr float entry_height = 40;

void show_picker_button(const PanelContext& context) {
  Canvas& canvas = context.canvas;
  const Theme& theme = canvas.theme();
  const Workspace& workspace = context.workspace;
  const Pointer pointer = canvas.region("picker", picker_button);
  canvas.paint(Box{picker_button, pointer.hovering ? theme.page : theme.panel, {theme.border}, 7});
  Rect inside = picker_button.inset(12, 0);
  const Point arrow = inside.cut_right(14).centre();
  canvas.paint(
      Triangle{{arrow.x - 5, arrow.y - 3}, {arrow.x + 5, arrow.y - 3}, {arrow.x, arrow.y + 4}, theme.muted});
  inside.cut_left(canvas.label(inside, "Kernel", font::body, theme.muted) + 10);
  canvas.label(inside, workspace.entries.at(workspace.entry).title, font::body, theme.text);
  if (pointer.hovering) canvas.tooltip("Choose a kernel (K)");
  if (pointer.clicked) context.focus = {Overlay::picker, workspace.entry};
}

void show_device(Canvas& canvas, Rect& room, const DeviceInfo& device) {
  const Theme& theme = canvas.theme();
  const std::string text = "Recorded on: " + device.name;
  const Rect pill = room.cut_right(std::min(canvas.style().fonts.width(text, font::label) + 36, 420.0F));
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

}  // namespace

void show_top_bar(const PanelContext& context, Rect rect) {
  Canvas& canvas = context.canvas;
  const Theme& theme = canvas.theme();
  const Workspace& workspace = context.workspace;
  canvas.paint(Box{rect.inset(-2, 0), theme.panel});
  canvas.paint(Line{{0, rect.bottom()}, {rect.right() + 2, rect.bottom()}, {theme.border}});
  canvas.label(rect.inset(20, 0), "warpwalk", {Face::bold, 20}, theme.text);
  show_picker_button(context);

  Rect room = rect.inset(12, 9);
  room.cut_left(picker_button.right());
  if (const auto& run = workspace.player.run()) show_device(canvas, room, run->replay.trace().device);
  if (button(canvas, room.cut_right(70), "Keys", ButtonLook::plain, "List the keys (?)"))
    context.focus = {Overlay::keys};
  // Without a run, the middle panel says this.
  if (workspace.activity.empty() || !workspace.player.run()) return;
  room.cut_right(8);
  context.commands.cancel |=
      button(canvas, room.cut_right(80), "Cancel", ButtonLook::plain, "Stop this run (Esc)");
  room.cut_right(12);
  room.cut_right(canvas.label(room, workspace.activity, font::label, theme.accent, Align::right));
  spinner(canvas, room.cut_right(34).centre());
}

void show_picker(const PanelContext& context) {
  Canvas& canvas = context.canvas;
  const Theme& theme = canvas.theme();
  const std::vector<PickerEntry>& entries = context.workspace.entries;
  const float content = entry_height * static_cast<float>(entries.size());
  const Rect rect{picker_button.x, picker_button.bottom() + 6, 520,
                  std::min(content + 12, canvas.size().height - 80)};
  if (canvas.begin_overlay(rect)) context.focus = {};

  const Rect list = rect.inset(6, 5);
  const bool moved = context.focus.revealed != context.focus.entry;
  context.focus.revealed = context.focus.entry;
  const Rect focused{0, entry_height * static_cast<float>(context.focus.entry), 0, entry_height};
  const Point corner =
      canvas.begin_scroll("entries", list, content, moved ? std::optional(focused) : std::nullopt);
  Rect room{corner.x, corner.y, list.width - (content > list.height ? scrollbar_width : 0), content};
  for (std::size_t k = 0; k < entries.size(); ++k) {
    Rect row = room.cut_top(entry_height);
    const Pointer pointer = canvas.region("open " + entries[k].input, row);
    if (pointer.hovering) canvas.paint(Box{row, theme.page, {}, 6});
    if (k == context.focus.entry) canvas.paint(Box{row, theme.wash(theme.accent), {theme.accent}, 6});
    row = row.inset(12, 0);
    row.cut_left(canvas.label(row, entries[k].title,
                              k == context.workspace.entry ? font::heading : font::body, theme.text) +
                 16);
    canvas.label(row, entries[k].input, font::index, theme.muted, Align::right);
    if (pointer.clicked) {
      context.commands.open = k;
      context.focus = {};
    }
  }
  Canvas::end_scroll();
  Canvas::end_overlay();
}

}  // namespace warpwalk
