#include "lessons/engine/progress/progress_merge.hpp"

#include <algorithm>

#include "messages/progress.hpp"

namespace warpwalk::progress {
namespace {

PageKey key_in(const lesson::Course& course, PageKey key) {
  const std::filesystem::path file = key.lesson;
  const auto namesake = std::ranges::find_if(course.lessons, [&](const lesson::Lesson& lesson) {
    return !lesson.is_shipped && lesson.file.filename() == file.filename();
  });
  if (file.is_absolute() && namesake != course.lessons.end()) key.lesson = namesake->progress_key;
  return key;
}

void merge_record(PageRecord& mine, const PageRecord& other) {
  const auto keep = [&](const std::string& text) {
    if (std::ranges::count(mine.texts, text) == 0) mine.texts.push_back(text);
  };
  std::ranges::for_each(other.texts, keep);
  // A pass with no text is one that was ticked on an earlier site.
  if (other.passed && mine.passed.value_or("").empty()) mine.passed = other.passed;
  if (other.passed && !other.passed->empty() && other.passed != mine.passed) keep(*other.passed);
  mine.hints = std::max(mine.hints, other.hints);
  if (!mine.predicted) mine.predicted = other.predicted;
  if (mine.predicted && other.predicted && mine.predicted->answer.empty())
    mine.predicted->answer = other.predicted->answer;
}

}  // namespace

CourseProgress read_progress_file(std::string_view bytes, const std::string& name) {
  std::variant<CourseProgress, ProgressFault> decoded = decode_course_progress(decode_text(bytes, name));
  if (auto* progress = std::get_if<CourseProgress>(&decoded)) return std::move(*progress);
  const bool is_newer = std::get<ProgressFault>(decoded) == ProgressFault::newer;
  throw InputError(name, 0, is_newer ? msg::progress_file_newer() : msg::not_a_progress_file());
}

CourseProgress merged(CourseProgress mine, const CourseProgress& other, const lesson::Course& course) {
  for (const auto& [key, record] : other.pages) merge_record(mine.pages[key_in(course, key)], record);
  for (const PageKey& left : other.recent) {
    PageKey key = key_in(course, left);
    if (std::ranges::count(mine.recent, key.lesson, &PageKey::lesson) == 0)
      mine.recent.push_back(std::move(key));
  }
  return mine;
}

}  // namespace warpwalk::progress
