#include <gtest/gtest.h>

#include "lessons/engine/progress/course_position.hpp"

namespace warpwalk::tests {
namespace {

TEST(CoursePosition, ALessonIsDoneOnceItsQuestionsAndExercisesAre) {
  const lesson::Course course{.lessons = {{.progress_key = "/home/mine.json",
                                           .pages = {{.id = "read"},
                                                     {.id = "ask", .prediction = lesson::Prediction{}},
                                                     {.id = "write", .exercise = exercise::Exercise{}}}}}};
  const lesson::Lesson& lesson = course.lessons[0];
  progress::CourseProgress progress;
  EXPECT_FALSE(last_place(course, progress));
  for (const std::size_t page : {0, 2, 1}) progress.visit(progress::key_of(lesson, page));
  EXPECT_EQ(progress.recent.at(0).lesson, "/home/mine.json");
  EXPECT_EQ(pages_done(lesson, progress), 1U);
  EXPECT_EQ(place_to_resume(course, 0, progress), (progress::PagePlace{0, 1}));
  progress.pages[progress::key_of(lesson, 1)].predict("3", false);
  progress.pages[progress::key_of(lesson, 2)].passed = "";
  EXPECT_EQ(pages_done(lesson, progress), 3U);
  EXPECT_EQ(place_to_resume(course, 0, progress), (progress::PagePlace{0, 0}));
}

}  // namespace

}  // namespace warpwalk::tests
