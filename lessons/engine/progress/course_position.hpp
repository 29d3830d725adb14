// How far a learner has come through a course, and where they go next.
#pragma once

#include "lessons/engine/lesson/course.hpp"
#include "lessons/engine/progress/course_progress.hpp"

namespace warpwalk::progress {

struct PagePlace {
  std::size_t lesson = 0;
  std::size_t page = 0;

  bool operator==(const PagePlace&) const = default;
};

inline PageKey key_of(const lesson::Lesson& lesson, std::size_t page) {
  return {lesson.progress_key, lesson.pages.at(page).id};
}
std::optional<PagePlace> place_of(const lesson::Course& course, const PageKey& key);

// A page is done once it is seen, its prediction answered and its exercise passed.
bool is_done(const lesson::Lesson& lesson, std::size_t page, const CourseProgress& progress);
std::size_t pages_done(const lesson::Lesson& lesson, const CourseProgress& progress);

// The course's page that was last seen, if any.
std::optional<PagePlace> last_place(const lesson::Course& course, const CourseProgress& progress);

// Where the lesson was left, or its start if it is new or finished.
PagePlace place_to_resume(const lesson::Course& course, std::size_t lesson, const CourseProgress& progress);

// Across the ends of lessons. None at the ends of the course.
std::optional<PagePlace> neighbour_of(const lesson::Course& course, PagePlace place, bool forwards);

// "12. The reduction tree".
inline std::string numbered_title(const lesson::Lesson& lesson) {
  return lesson.number.empty() ? lesson.title : lesson.number + ". " + lesson.title;
}

}  // namespace warpwalk::progress
