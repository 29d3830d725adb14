#include "lessons/engine/progress/course_position.hpp"

namespace warpwalk::progress {

std::optional<PagePlace> place_of(const lesson::Course& course, const PageKey& key) {
  for (std::size_t k = 0; k < course.lessons.size(); ++k) {
    const std::vector<lesson::LessonPage>& pages = course.lessons[k].pages;
    if (course.lessons[k].progress_key != key.lesson) continue;
    // A page that has gone leaves its reader at the lesson's start.
    const auto page = std::ranges::find(pages, key.page, &lesson::LessonPage::id);
    return PagePlace{k, page == pages.end() ? 0 : static_cast<std::size_t>(page - pages.begin())};
  }
  return std::nullopt;
}

bool is_done(const lesson::Lesson& lesson, std::size_t page, const CourseProgress& progress) {
  const PageRecord* record = progress.find(key_of(lesson, page));
  return record != nullptr && (record->predicted || !lesson.pages[page].prediction) &&
         (record->passed || !lesson.pages[page].exercise);
}

std::size_t pages_done(const lesson::Lesson& lesson, const CourseProgress& progress) {
  std::size_t done = 0;
  for (std::size_t k = 0; k < lesson.pages.size(); ++k) done += is_done(lesson, k, progress) ? 1 : 0;
  return done;
}

std::optional<PagePlace> last_place(const lesson::Course& course, const CourseProgress& progress) {
  for (const PageKey& key : progress.recent) {
    if (const std::optional<PagePlace> place = place_of(course, key)) return place;
  }
  return std::nullopt;
}

PagePlace place_to_resume(const lesson::Course& course, std::size_t lesson, const CourseProgress& progress) {
  const lesson::Lesson& chosen = course.lessons.at(lesson);
  const auto left = std::ranges::find(progress.recent, chosen.progress_key, &PageKey::lesson);
  if (left == progress.recent.end() || pages_done(chosen, progress) == chosen.pages.size()) return {lesson};
  return {lesson, place_of(course, *left).value_or(PagePlace{}).page};
}

std::optional<PagePlace> neighbour_of(const lesson::Course& course, PagePlace place, bool forwards) {
  const auto [lesson, page] = place;
  if (forwards && page + 1 < course.lessons.at(lesson).pages.size()) return PagePlace{lesson, page + 1};
  if (forwards)
    return lesson + 1 < course.lessons.size() ? std::optional(PagePlace{lesson + 1}) : std::nullopt;
  if (page > 0) return PagePlace{lesson, page - 1};
  if (lesson == 0) return std::nullopt;
  return PagePlace{lesson - 1, course.lessons[lesson - 1].pages.size() - 1};
}

}  // namespace warpwalk::progress
