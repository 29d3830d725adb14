#include "app/window/course/layout/map_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::layout {
namespace {

constexpr float least_lesson_width = 300;
constexpr float lesson_gap = 12;
constexpr float lesson_padding = 14;
constexpr float lesson_title_height = 34;
constexpr float lesson_foot_height = 28;
constexpr diagrams::Font lesson_title_font{diagrams::Face::bold, 17};
constexpr diagrams::Font lesson_summary_font{diagrams::Face::regular, 14};

std::string bare_summary(const lesson::Lesson& lesson) {
  std::string text = lesson.summary;
  std::erase(text, '`');
  return text;
}

void add_lesson_number(diagrams::Drawing& drawing, const diagrams::Style& style, diagrams::Point centre,
                       const std::string& number, diagrams::Colour colour, bool filled) {
  drawing.add(diagrams::Circle{centre, 16, filled ? colour : style.theme.tint(colour)});
  drawing.add(diagrams::Text{centre,
                             number,
                             {diagrams::Face::bold, number.size() > 2 ? 12.0F : 15.0F},
                             filled ? style.theme.ink_on(colour) : style.theme.text,
                             diagrams::Align::centre});
}

void add_lesson_card(diagrams::Drawing& drawing, const diagrams::Style& style, diagrams::Rect rect,
                     const lesson::Lesson& lesson, const progress::CourseProgress& progress,
                     diagrams::Colour colour, bool current) {
  const diagrams::Theme& theme = style.theme;
  const std::size_t done = pages_done(lesson, progress);
  const std::size_t pages = lesson.pages.size();
  drawing.add(diagrams::Box{
      rect, theme.panel, current ? diagrams::Stroke{theme.accent, 2} : diagrams::Stroke{theme.border}, 10});
  drawing.hits.push_back({rect});
  diagrams::Rect room = rect.inset(lesson_padding, lesson_padding - 2);
  diagrams::Rect heading = room.cut_top(lesson_title_height);
  add_lesson_number(drawing, style, heading.cut_left(32).centre(), lesson.number, colour, done == pages);
  heading.cut_left(10);
  diagrams::Font title = lesson_title_font;
  while (title.size > 15 && style.fonts.width(lesson.title, title) > heading.width) title.size -= 1;
  if (style.fonts.width(lesson.title, title) <= heading.width) {
    add_label(drawing, style, heading, lesson.title, title, theme.text);
  } else {
    add_paragraph(drawing, style, heading.inset(0, -4), lesson.title, {diagrams::Face::bold, 14}, theme.text);
  }

  diagrams::Rect foot = room.cut_bottom(lesson_foot_height - 8);
  room.cut_top(4);
  add_paragraph(drawing, style, room, bare_summary(lesson), lesson_summary_font, theme.muted);
  if (lesson.is_core) {
    const diagrams::Rect pill = foot.cut_left(46);
    drawing.add(diagrams::Box{pill, theme.wash(theme.accent), {theme.tint(theme.accent)}, 10});
    add_label(drawing, style, pill, "core", diagrams::font::badge, theme.accent, diagrams::Align::centre);
    foot.cut_left(10);
  }
  std::string words = done == 0 ? replay::count_of(pages, "page") : fmt::format("{} of {}", done, pages);
  if (done == pages) words = "Done";
  add_label(drawing, style, foot.cut_right(64), words, diagrams::font::note,
            done == pages ? theme.good : theme.muted, diagrams::Align::right);
  add_page_strip(drawing, theme, foot.inset(0, (foot.height - 5) / 2), lesson, progress);
}

}  // namespace

std::vector<diagrams::Rect> add_page_strip(diagrams::Drawing& drawing, const diagrams::Theme& theme,
                                           diagrams::Rect rect, const lesson::Lesson& lesson,
                                           const progress::CourseProgress& progress) {
  const float pitch = rect.width / static_cast<float>(lesson.pages.size());
  std::vector<diagrams::Rect> pieces;
  for (std::size_t k = 0; k < lesson.pages.size(); ++k) {
    pieces.push_back(rect.cut_left(pitch).inset(std::min(1.5F, pitch / 4), 0));
    drawing.add(
        diagrams::Box{pieces.back(), is_done(lesson, k, progress) ? theme.good : theme.border, {}, 2.5F});
  }
  return pieces;
}

diagrams::Drawing draw_course_map(const diagrams::Style& style, const lesson::Course& course,
                                  const progress::CourseProgress& progress, float width) {
  const float columns = std::max(std::floor((width + lesson_gap) / (least_lesson_width + lesson_gap)), 1.0F);
  const float card_width = ((width + lesson_gap) / columns) - lesson_gap;
  const std::optional<progress::PagePlace> last = last_place(course, progress);
  diagrams::Drawing drawing;
  diagrams::Rect room{0, 0, width, 0};
  for (std::size_t k = 0; k < course.parts.size(); ++k) {
    const lesson::CoursePart& part = course.parts[k];
    const diagrams::Colour colour = style.theme.thread(static_cast<std::uint32_t>(k));
    if (!part.title.empty() && part.first < part.end) {
      diagrams::Rect heading = room.cut_top(46);
      drawing.add(diagrams::Box{heading.cut_left(5).inset(0, 13), colour, {}, 2.5F});
      add_label(drawing, style, heading.inset(10, 0), part.title, {diagrams::Face::bold, 19},
                style.theme.text);
    }
    for (std::size_t first = part.first; first < part.end; first += static_cast<std::size_t>(columns)) {
      const std::size_t end = std::min(first + static_cast<std::size_t>(columns), part.end);
      float summary = 0;
      for (std::size_t lesson = first; lesson < end; ++lesson) {
        summary = std::max(summary, paragraph_height(style, bare_summary(course.lessons[lesson]),
                                                     lesson_summary_font, card_width - (2 * lesson_padding)));
      }
      diagrams::Rect row =
          room.cut_top(summary + lesson_title_height + lesson_foot_height + (2 * lesson_padding) - 2);
      for (std::size_t lesson = first; lesson < end; ++lesson) {
        add_lesson_card(drawing, style, row.cut_left(card_width), course.lessons[lesson], progress, colour,
                        last && last->lesson == lesson);
        row.cut_left(lesson_gap);
      }
      room.cut_top(lesson_gap);
    }
  }
  drawing.size = {width, room.y};
  return drawing;
}

}  // namespace warpwalk::layout
