// What the keys do in a course, on top of what they do in any run. key_list.cpp tells the user.
#pragma once

#include "app/window/course/course_parts.hpp"

namespace warpwalk::course {

// While text is being typed, only a few chords act.
void handle_course_keys(const CourseContext& context, bool typing);

}  // namespace warpwalk::course
