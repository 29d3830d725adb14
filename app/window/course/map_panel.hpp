// The course map: where to start or go on, the core route, and every lesson.
#pragma once

#include "app/window/course/course_parts.hpp"

namespace warpwalk::course {

void show_map(const CourseContext& context, Rect rect, Scroller& scroller);

}  // namespace warpwalk::course
