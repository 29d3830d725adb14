#include "lessons/engine/progress/site_migration.hpp"

#include <algorithm>

#include "kernels/base/words.hpp"
#include "lessons/engine/progress/course_position.hpp"

namespace warpwalk::progress {
namespace {

// By what such a site called them: "reduction_tree/The first round".
std::map<std::string, PagePlace> pages_by_stored_name(const lesson::Course& course) {
  std::map<std::string, PagePlace> pages;
  std::set<std::string> names{""};
  for (std::size_t k = 0; k < course.lessons.size(); ++k) {
    if (course.chosen.value_or(k) != k) continue;
    std::string name = words::lower_case(course.lessons[k].name);
    std::ranges::replace_if(name, [](char c) { return !words::is_name_character(c) && c != '-'; }, '_');
    while (!names.insert(name).second) name += '_';
    for (std::size_t page = 0; page < course.lessons[k].pages.size(); ++page)
      pages[name + '/' + course.lessons[k].pages[page].id] = {k, page};
  }
  return pages;
}

}  // namespace

void carry_over(CourseProgress& progress, const lesson::Course& course,
                const std::vector<std::string>& done) {
  const std::map<std::string, PagePlace> pages = pages_by_stored_name(course);
  // The list ends with the latest.
  for (std::size_t k = done.size(); k-- > 0;) {
    const auto found = pages.find(done[k]);
    if (found == pages.end()) continue;
    const lesson::Lesson& lesson = course.lessons[found->second.lesson];
    const lesson::LessonPage& page = lesson.pages[found->second.page];
    const PageKey key = key_of(lesson, found->second.page);
    PageRecord& record = progress.pages[key];
    if (page.prediction) record.predict("", false);
    if (page.exercise && !record.passed) record.passed = "";
    if (std::ranges::count(progress.recent, key.lesson, &PageKey::lesson) == 0)
      progress.recent.push_back(key);
  }
}

}  // namespace warpwalk::progress
