#include "app/window/panels/trouble_panel.hpp"

#include <fmt/format.h>

#include "app/window/panels/editing_panels.hpp"
#include "app/window/panels/widgets.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::panels {
namespace {

Drawing draw_problems(const diagrams::Style& style, float width,
                      const std::vector<session::Problem>& problems) {
  const diagrams::Theme& theme = style.theme;
  Drawing drawing;
  float top = 0;
  for (const auto& [diagnostic, source_line] : problems) {
    std::string place = diagnostic.file;
    if (diagnostic.line > 0) place += fmt::format(", line {}", diagnostic.line);
    const std::string text = diagnostic.message.text({FrontEndKind::window});
    const float inner = width - 32;
    const float quoted =
        source_line.empty() ? 0 : paragraph_height(style, source_line, font::code, inner - 20) + 12;
    const Rect rect{0, top, width,
                    24 + paragraph_height(style, place, font::heading, inner) +
                        paragraph_height(style, text, font::body, inner) + (quoted > 0 ? quoted + 8 : 0)};
    drawing.add(Box{rect, theme.wash(theme.error), {theme.tint(theme.error)}, 8});
    Rect room = rect.inset(16, 12);
    room.cut_top(add_paragraph(drawing, style, room, place, font::heading, theme.error));
    add_paragraph(drawing, style, room, text, font::body, theme.text);
    if (quoted > 0) {
      const Rect quote = room.cut_bottom(quoted);
      drawing.add(Box{quote, theme.panel, {}, 6});
      add_paragraph(drawing, style, quote.inset(10, 5.5F), source_line, font::code, theme.text);
    }
    top = rect.bottom() + 10;
  }
  drawing.size = {width, top};
  return drawing;
}

bool run_again_button(Canvas& canvas, Rect rect) {
  return button(canvas, rect, "Run again", ButtonLook::primary, "Read the file and run it again (R)");
}

void show_errors(const PanelContext& context, Rect room, const char* failure) {
  Canvas& canvas = context.canvas;
  Rect heading = room.cut_top(36);
  heading.cut_right(scrollbar_width + 4);
  context.commands.run_again |= run_again_button(canvas, heading.cut_right(110));
  heading.cut_right(6);
  show_edit_buttons(context, heading);
  canvas.label(heading, failure, font::title, canvas.theme().text);
  room.cut_top(16);
  const Drawing drawing =
      draw_problems(canvas.style(), room.width - scrollbar_width - 4, context.workspace.errors);
  canvas.paint(drawing, canvas.begin_scroll("errors", room, drawing.size.height));
  Canvas::end_scroll();
}

}  // namespace

void show_cancel(const PanelContext& context, Rect rect) {
  const bool keeps = context.workspace.can_stop;
  context.commands.cancel |=
      button(context.canvas, rect, keeps ? "Stop now" : "Cancel", ButtonLook::plain,
             keeps ? "End the program, and show what it did so far (Esc)" : "Stop this run (Esc)");
}

void show_trouble(const PanelContext& context, Rect rect, const char* failure) {
  Canvas& canvas = context.canvas;
  const session::Workspace& workspace = context.workspace;
  card(canvas, rect);
  const Point middle = rect.centre();
  const Rect action{middle.x - 55, middle.y + 28, 110, 36};
  if (!workspace.activity.empty()) {
    spinner(canvas, {middle.x, middle.y - 36});
    canvas.label(rect, workspace.activity, {Face::regular, 18}, canvas.theme().text, Align::centre);
    show_cancel(context, action);
  } else if (workspace.errors.empty()) {
    canvas.label(rect, "The run was cancelled.", {Face::regular, 18}, canvas.theme().text, Align::centre);
    context.commands.run_again |= run_again_button(canvas, action);
  } else {
    show_errors(context, rect.inset(28, 22), failure);
  }
}

}  // namespace warpwalk::panels
