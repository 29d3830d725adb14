// Progress that was stored by a site of recorded pages. docs/file-formats.md describes it.
#pragma once

#include "lessons/engine/lesson/course.hpp"
#include "lessons/engine/progress/course_progress.hpp"

namespace warpwalk::progress {

// Makes each page of its `done` list done, and leaves alone what `progress` already has. A prediction gets no
// answer, and an exercise a pass with no text.
void carry_over(CourseProgress& progress, const lesson::Course& course, const std::vector<std::string>& done);

}  // namespace warpwalk::progress
