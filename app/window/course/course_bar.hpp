// The course's bar along the top, and the one along the bottom of a talk.
#pragma once

#include <span>

#include "app/window/course/course_parts.hpp"

namespace warpwalk::course {

// `panes` are those to offer, if they are not all in sight, and `shown` the one that is.
void show_course_bar(const CourseContext& context, Rect rect, std::span<const Pane> panes = {},
                     Pane shown = Pane::notes);

void show_talk_footer(const CourseContext& context, Rect rect);

}  // namespace warpwalk::course
