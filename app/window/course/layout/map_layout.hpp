// The course map: each part's lessons as cards, with how far the learner has come in each.
#pragma once

#include "lessons/engine/progress/course_position.hpp"

namespace warpwalk::layout {

// As tall as it needs. It has one hit for each lesson, in the course's order.
diagrams::Drawing draw_course_map(const diagrams::Style& style, const lesson::Course& course,
                                  const progress::CourseProgress& progress, float width);

// A strip with a piece for each page, which is green if that is done. Returns the pieces.
std::vector<diagrams::Rect> add_page_strip(diagrams::Drawing& drawing, const diagrams::Theme& theme,
                                           diagrams::Rect rect, const lesson::Lesson& lesson,
                                           const progress::CourseProgress& progress);

}  // namespace warpwalk::layout
