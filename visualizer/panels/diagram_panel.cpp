#include "visualizer/panels/diagram_panel.hpp"

#include "visualizer/diagrams/caption_box.hpp"
#include "visualizer/panels/live_drawing.hpp"
#include "visualizer/panels/widgets.hpp"

namespace warpwalk {
namespace {

void show_tabs(const PanelContext& context, Rect room) {
  Canvas& canvas = context.canvas;
  const Theme& theme = canvas.theme();
  Player& player = context.workspace.player;
  canvas.paint(Line{{room.x, room.bottom()}, {room.right(), room.bottom()}, {theme.border}});
  room.cut_left(8);
  room.cut_right(card_padding);
  for (std::size_t k = 0; k < tab_names.size(); ++k) {
    std::string name(tab_names.at(k));
    name[0] += 'A' - 'a';
    const Rect tab = room.cut_left(canvas.style().fonts.width(name, font::heading) + 26);
    const Pointer pointer = canvas.region(name, tab);
    if (pointer.clicked) player.view = static_cast<ViewKind>(k);
    if (player.view == static_cast<ViewKind>(k)) {
      canvas.label(tab, name, font::heading, theme.accent, Align::centre);
      canvas.paint(Box{{tab.x + 8, tab.bottom() - 3, tab.width - 16, 3}, theme.accent});
    } else {
      canvas.label(tab, name, font::body, pointer.hovering ? theme.text : theme.muted, Align::centre);
    }
  }
  const std::uint64_t blocks = player.config().grid.count();
  if (blocks == 1) return;
  const Selection selection = player.selection();
  if (const auto block = chooser(canvas, "Block", room, selection.block, blocks))
    player.select({*block, selection.thread});
}

}  // namespace

void DiagramPanel::show(const PanelContext& context, Rect rect) {
  card(context.canvas, rect);
  show_tabs(context, rect.cut_top(42));
  rect = rect.inset(card_padding, 6);
  rect.cut_top(4);
  const Rect caption = rect.cut_bottom(caption_height);
  rect.cut_bottom(8);
  show_view(context, rect);
  show_drawing(context, "caption", caption_.get(context, caption.size(), 0, draw_caption),
               {caption.x, caption.y});
}

void DiagramPanel::show_view(const PanelContext& context, Rect rect) {
  Canvas& canvas = context.canvas;
  Player& player = context.workspace.player;
  const LoadedRun& run = *player.run();
  const Forest* forest = nullptr;
  if (player.view == ViewKind::tree) {
    forest = forests_.get(player.run(), player.selection().block);
    if (forest == nullptr) {
      spinner(canvas, {rect.centre().x, rect.centre().y - 30});
      canvas.label(rect, "Following this block's values…", font::body, canvas.theme().muted, Align::centre);
      canvas.redraw_in(0.02);
      return;
    }
  }
  const Drawing& drawing =
      view_.get(context, rect.size(), static_cast<std::size_t>(player.view),
                [&](const ViewInput& input) { return draw_view(player.view, input, {run, forest}); });
  show_drawing(context, "view", drawing, {rect.x, rect.y});
}

}  // namespace warpwalk
