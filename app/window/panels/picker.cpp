#include "app/window/panels/picker.hpp"

#include <algorithm>

#include "app/window/panels/widgets.hpp"

namespace warpwalk::panels {

void toggle_comparing(const PanelContext& context) {
  context.desk_commands.stop_comparing = context.ui.compared.has_value();
  if (!context.ui.compared) context.focus = {Overlay::second_picker, context.ui.main.entry};
}

void pick(const PanelContext& context, std::size_t entry) {
  const bool second = context.focus.overlay == Overlay::second_picker;
  (second ? context.desk_commands.compare_with : context.desk_commands.main.open) = entry;
  context.focus = {};
}

void show_picker(const PanelContext& context) {
  constexpr float entry_height = 40;
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  const std::vector<session::PickerEntry>& entries = context.workspace.entries;
  const float content = entry_height * static_cast<float>(entries.size());
  const bool second = context.focus.overlay == Overlay::second_picker;
  constexpr float width = 520;
  constexpr float heading = 40;
  const Rect rect{std::min(second ? canvas.size().width - width - 120 : 134, canvas.size().width - width), 49,
                  width, std::min(content + heading + 12, canvas.size().height - 80)};
  if (canvas.begin_overlay(rect)) context.focus = {};

  Rect list = rect.inset(6, 5);
  Rect top = list.cut_top(heading).inset(12, 4);
  if (!second && !context.ui.presenting &&
      button(canvas, top.cut_right(120), "Open a file…", ButtonLook::plain, "A kernel of your own (Ctrl+O)"))
    context.focus = {.browse = true};
  canvas.label(top, second ? "Compare with" : "Kernels", font::label, theme.muted);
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
    if (pointer.clicked) pick(context, k);
  }
  Canvas::end_scroll();
  Canvas::end_overlay();
}

}  // namespace warpwalk::panels
