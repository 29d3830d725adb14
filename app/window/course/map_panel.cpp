#include "app/window/course/map_panel.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include "app/window/course/layout/map_layout.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::course {
namespace {

constexpr float widest_map = 1480;
constexpr diagrams::Font welcome_font{Face::regular, 18};

std::string achievements(const lesson::Course& course, const progress::CourseProgress& progress) {
  std::size_t lessons = 0;
  std::size_t exercises = 0;
  std::size_t passed = 0;
  for (const lesson::Lesson& lesson : course.lessons) {
    lessons += pages_done(lesson, progress) == lesson.pages.size() ? 1 : 0;
    for (std::size_t k = 0; k < lesson.pages.size(); ++k) {
      if (!lesson.pages[k].exercise) continue;
      ++exercises;
      passed += is_done(lesson, k, progress) ? 1 : 0;
    }
  }
  std::string text = fmt::format("{} of {} done", lessons, replay::count_of(course.lessons.size(), "lesson"));
  if (exercises > 0)
    text += fmt::format(", {} of {} passed", passed, replay::count_of(exercises, "exercise"));
  return text;
}

void show_start(const CourseContext& context, const lesson::Course& course, Rect row) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  const std::optional<progress::PagePlace> last = last_place(course, context.learner.progress);
  const progress::PagePlace place = last.value_or(progress::PagePlace{});
  const lesson::Lesson& lesson = course.lessons[place.lesson];
  const char* name = last ? "Continue" : "Start";
  const Rect rect = row.cut_left(170);
  const panels::Pointer pointer = canvas.region(name, rect);
  canvas.paint(Box{rect, mix(theme.accent, theme.text, pointer.hovering ? 0.15F : 0), {}, 10});
  canvas.label(rect, name, {Face::bold, 19}, theme.on_accent, Align::centre);
  if (pointer.hovering) canvas.tooltip("Or press Enter");
  if (pointer.clicked) context.commands.go = place;
  row.cut_left(18);
  canvas.label(row.cut_top(row.height / 2),
               progress::numbered_title(lesson) + (last ? fmt::format(", page {}", place.page + 1) : ""),
               font::heading, theme.text);
  canvas.label(row, achievements(course, context.learner.progress), font::label, theme.muted);
}

void show_core_route(const CourseContext& context, const lesson::Course& course, Rect room) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  const auto count = std::ranges::count_if(course.lessons, &lesson::Lesson::is_core);
  canvas.label(room.cut_top(26), "Short of time? Take the core route", font::heading, theme.text);
  room.cut_top(10);
  const float pitch = room.width / static_cast<float>(count);
  const float y = room.y + 19;
  canvas.paint(diagrams::Line{
      {room.x + (pitch / 2), y}, {room.right() - (pitch / 2), y}, {theme.tint(theme.accent), 4}});
  for (std::size_t k = 0; k < course.lessons.size(); ++k) {
    const lesson::Lesson& lesson = course.lessons[k];
    if (!lesson.is_core) continue;
    Rect stop = room.cut_left(pitch);
    const panels::Pointer pointer = canvas.region("core " + std::to_string(k + 1), stop);
    const bool done = pages_done(lesson, context.learner.progress) == lesson.pages.size();
    const Rect dot = stop.cut_top(38);
    canvas.paint(diagrams::Circle{
        dot.centre(), 18, done || pointer.hovering ? theme.accent : theme.panel, {theme.accent, 2}});
    canvas.label(dot, lesson.number, font::heading, done || pointer.hovering ? theme.on_accent : theme.accent,
                 Align::centre);
    stop.cut_top(4);
    canvas.paragraph(stop.inset(3, 0), lesson.title, font::note, theme.muted, Align::centre);
    if (pointer.clicked) context.commands.go = place_to_resume(course, k, context.learner.progress);
  }
}

void show_welcome(const CourseContext& context, const lesson::Course& course, Rect& room) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  const bool with_route = room.width > 1000 && std::ranges::any_of(course.lessons, &lesson::Lesson::is_core);
  const float route = with_route ? room.width * 0.42F : 0;
  const std::string pitch =
      course.lessons.front().is_shipped
          ? "Watch every thread of a real kernel, predict what it does next, then write your own. "
            "You need to know some C. You do not need a GPU."
          : "";
  const float words =
      pitch.empty() ? 0 : paragraph_height(canvas.style(), pitch, welcome_font, room.width - 96 - route);
  const Rect rect = room.cut_top(std::max(words + 156, with_route ? 190.0F : 0.0F));
  canvas.paint(Box{rect, theme.wash(theme.accent), {theme.tint(theme.accent)}, 14});
  Rect inside = rect.inset(32, 22);
  const Rect right = inside.cut_right(route + 32);
  canvas.label(inside.cut_top(46), course.title, {Face::bold, room.width > 800 ? 32.0F : 24.0F}, theme.text);
  show_start(context, course, inside.cut_bottom(50));
  canvas.paragraph(inside, pitch, welcome_font, theme.muted);
  if (with_route) show_core_route(context, course, {right.x + 32, right.y + 12, route, right.height - 4});
}

void show_lessons(const CourseContext& context, const lesson::Course& course, Rect& room) {
  Canvas& canvas = context.canvas;
  const Drawing map = layout::draw_course_map(canvas.style(), course, context.learner.progress, room.width);
  const Rect place = room.cut_top(map.size.height);
  canvas.paint(map, {place.x, place.y});
  for (std::size_t k = 0; k < map.hits.size(); ++k) {
    const Rect rect = panels::placed(map.hits[k].rect, {place.x, place.y});
    const panels::Pointer pointer = canvas.region("lesson " + std::to_string(k + 1), rect);
    if (pointer.hovering) canvas.paint(Box{rect, {}, {canvas.theme().accent, 2}, 10});
    if (pointer.hovering && !pointer.focused) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (pointer.clicked) context.commands.go = place_to_resume(course, k, context.learner.progress);
  }
}

}  // namespace

void show_map(const CourseContext& context, Rect rect, Scroller& scroller) {
  Canvas& canvas = context.canvas;
  const lesson::Course& course = context.learner.course.value();
  scroller.show(canvas, "map", rect, [&](Rect& room) {
    room = room.inset(std::max((rect.width - widest_map) / 2, 24.0F), 18);
    if (context.main.focus.overlay == Overlay::none) {
      if (const float stroke = canvas.arrow_stroke().y; stroke != 0) canvas.scroll_by(80 * stroke);
    }
    show_welcome(context, course, room);
    room.cut_top(10);
    if (!context.learner.notice.empty())
      add_text(canvas, room, context.learner.notice, font::body, canvas.theme().warning);
    show_lessons(context, course, room);
    room.cut_top(12);
  });
}

}  // namespace warpwalk::course
