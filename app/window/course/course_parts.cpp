#include "app/window/course/course_parts.hpp"

#include <fmt/format.h>

#include "app/window/course/layout/prose_layout.hpp"

namespace warpwalk::course {

void show_with_terms(Canvas& canvas, const std::string& name, const Drawing& drawing,
                     diagrams::Point origin) {
  canvas.paint(drawing, origin);
  for (std::size_t k = 0; k < drawing.hits.size(); ++k) {
    if (canvas.region(fmt::format("{} term {}", name, k), panels::placed(drawing.hits[k].rect, origin))
            .hovering)
      canvas.tooltip(drawing.hits[k].tooltip);
  }
}

void show_prose(Canvas& canvas, Rect& room, const std::string& name, const lesson::Prose& prose,
                diagrams::Font font) {
  const Drawing drawing = layout::draw_prose(canvas.style(), prose, room.width, font);
  const Rect rect = room.cut_top(drawing.size.height);
  show_with_terms(canvas, name, drawing, {rect.x, rect.y});
}

bool row_button(Canvas& canvas, Rect& row, Align end, const std::string& text, ButtonLook look,
                const std::string& tooltip) {
  const float width = canvas.text_width(text) + (canvas.size().width < 980 ? 16 : 28);
  const Rect rect = end == Align::left ? row.cut_left(width + 6) : row.cut_right(width + 6);
  return button(canvas, {end == Align::left ? rect.x : rect.x + 6, rect.y, width, rect.height}, text, look,
                tooltip);
}

void action_button(const CourseContext& context, CourseAction action, Rect& row, Align end,
                   const std::string& text, const std::string& tooltip) {
  context.commands.add(action, row_button(context.canvas, row, end, text, ButtonLook::plain, tooltip));
}

}  // namespace warpwalk::course
