#include "app/window/panels/diagram_panel.hpp"

#include <algorithm>
#include <cmath>

#include "app/session/estimate_controller.hpp"
#include "app/window/panels/live_drawing.hpp"
#include "app/window/panels/widgets.hpp"
#include "visualizer/diagrams/caption_box.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::panels {
namespace {

constexpr float tabs_height = 40;
constexpr float diagram_margin = 8;

void show_tabs(const PanelContext& context, Rect room) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  session::Player& player = context.workspace.player;
  canvas.paint(diagrams::Line{{room.x, room.bottom()}, {room.right(), room.bottom()}, {theme.border}});
  room = room.inset(8, 0);
  const auto name_of = [](std::size_t k) { return replay::capitalised(std::string(view_names.at(k))); };
  float words = 0;
  for (std::size_t k = 0; k < view_names.size(); ++k) words += canvas.text_width(name_of(k), font::heading);
  // The gaps give way first, and then the type.
  const float gap = std::clamp((room.width - words) / view_names.size(), 8.0F, 26.0F);
  const float shrink = std::min((room.width - (gap * view_names.size())) / words, 1.0F);
  const float size = std::floor((font::heading.size * shrink) + 0.01F);
  for (std::size_t k = 0; k < view_names.size(); ++k) {
    const std::string name = name_of(k);
    const Rect tab = room.cut_left((canvas.text_width(name, font::heading) * shrink) + gap);
    const Pointer pointer = canvas.region(name, tab);
    if (pointer.clicked) player.view = static_cast<ViewKind>(k);
    if (player.view == static_cast<ViewKind>(k)) {
      canvas.label(tab, name, {Face::bold, size}, theme.accent, Align::centre);
      canvas.paint(Box{{tab.x + 4, tab.bottom() - 3, tab.width - 8, 3}, theme.accent});
    } else {
      canvas.label(tab, name, {Face::regular, size}, pointer.hovering ? theme.text : theme.muted,
                   Align::centre);
    }
  }
}

}  // namespace

float DiagramPanel::least_height(bool with_tabs, bool with_caption) {
  return (with_tabs ? tabs_height : 0) + diagrams::least_frame.height +
         (with_caption ? diagrams::caption_height : 0) + (3 * diagram_margin);
}

void DiagramPanel::show(const PanelContext& context, Rect rect, bool with_tabs, bool with_caption) {
  Canvas& canvas = context.canvas;
  card(canvas, rect);
  // They need the room, and are about no one step.
  with_caption = with_caption && !diagrams::shows_estimate(context.workspace.player.view);
  if (with_tabs) show_tabs(context, rect.cut_top(tabs_height));
  rect.cut_bottom(diagram_margin);
  const bool low =
      rect.height < diagrams::least_frame.height + diagrams::caption_height + (2 * diagram_margin);
  const float caption_share = low ? diagrams::low_caption_height : diagrams::caption_height;
  const Rect caption = rect.cut_bottom(with_caption ? caption_share : 0).inset(card_padding, 0);
  const float height = std::max(rect.height, diagrams::least_frame.height + (2 * diagram_margin));
  const Point corner = canvas.begin_scroll("diagram", rect.inset(2, 1), height - 3);
  show_view(context, Rect{rect.x, corner.y, rect.width, height}.inset(card_padding, diagram_margin));
  Canvas::end_scroll();
  if (!with_caption) return;
  show_drawing(context, "caption", caption_.get(context, caption.size(), 0, diagrams::draw_caption),
               {caption.x, caption.y});
}

void DiagramPanel::show_view(const PanelContext& context, Rect rect) {
  Canvas& canvas = context.canvas;
  session::Player& player = context.workspace.player;
  const session::Workspace& workspace = context.workspace;
  const bool needs_forest = player.view == ViewKind::tree && player.has_steps();
  const replay::Forest* forest =
      needs_forest ? forests_.get(player.run(), player.selection().block) : nullptr;
  const bool awaits_forest = needs_forest && forest == nullptr;
  if (awaits_forest || (player.view == ViewKind::timing && workspace.timing_busy)) {
    spinner(canvas, {rect.centre().x, rect.centre().y - 30});
    canvas.label(rect, awaits_forest ? "Following this block's values…" : workspace.timing_note, font::body,
                 canvas.theme().muted, Align::centre);
    if (awaits_forest) canvas.redraw_in(0.02);
    return;
  }
  const session::Workspace* other = context.ui.other_than(workspace);
  const std::size_t variant = view_variant(workspace, other);
  const Drawing& drawing = view_.get(context, rect.size(), variant, [&](const diagrams::ViewInput& input) {
    return draw_view(player.view, input, view_sources(workspace, forest, other));
  });
  if (player.pan_to_selection(drawing.zoom_areas)) canvas.redraw_in(0);
  show_drawing(context, "view", drawing, {rect.x, rect.y});
}

}  // namespace warpwalk::panels
