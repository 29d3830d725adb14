// Takes in progress that was made elsewhere: in a browser, or on another computer.
#pragma once

#include "lessons/engine/lesson/course.hpp"
#include "lessons/engine/progress/course_progress.hpp"

namespace warpwalk::progress {

// The bytes of a progress file, however it was saved. Throws InputError at `name`.
CourseProgress read_progress_file(std::string_view bytes, const std::string& name);

// Loses no text, pass or hint, and changes nothing the second time. Where the two differ, `mine` comes first.
// A lecturer's lesson in `other` counts as the course's lesson with the same file name.
CourseProgress merged(CourseProgress mine, const CourseProgress& other, const lesson::Course& course);

}  // namespace warpwalk::progress
