#include "app/session/lesson_labels.hpp"
#include "app/web/engine/course_state.hpp"

namespace warpwalk::engine {
namespace {

// It cannot be graded in a browser, so it holds nobody back.
bool needs_installation(const lesson::LessonPage& page) {
  return page.exercise && page.exercise->runs_host_code();
}

bool is_on_route(const lesson::Course& course, std::size_t lesson, bool is_core_only) {
  return !is_core_only || course.lessons[lesson].is_core ||
         std::ranges::none_of(course.lessons, &lesson::Lesson::is_core);
}

Json link_json(const lesson::Course& course, progress::PagePlace place) {
  const lesson::Lesson& lesson = course.lessons[place.lesson];
  return {{"lesson", lesson.name}, {"page", place.page + 1}, {"title", progress::numbered_title(lesson)}};
}

Json pages_json(const lesson::Lesson& lesson, const progress::CourseProgress& progress) {
  Json pages = Json::array();
  for (const lesson::LessonPage& page : lesson.pages) {
    pages.push_back({{"title", page.title},
                     {"isDone", is_done(lesson, pages.size(), progress)},
                     {"isExercise", page.exercise.has_value()},
                     {"isOptional", needs_installation(page)}});
  }
  return pages;
}

std::optional<std::size_t> first_open_page(const lesson::Lesson& lesson,
                                           const progress::CourseProgress& progress, std::size_t from = 0) {
  for (std::size_t k = from; k < lesson.pages.size(); ++k) {
    if (!is_done(lesson, k, progress) && !needs_installation(lesson.pages[k])) return k;
  }
  return std::nullopt;
}

// The first page that is not done, from where the learner left off. None for a newcomer, and at the end.
std::optional<progress::PagePlace> place_to_continue(const session::LearnerState& learner,
                                                     bool is_core_only) {
  const lesson::Course& course = *learner.course;
  if (learner.progress.pages.empty()) return std::nullopt;
  const std::optional<progress::PagePlace> last = last_place(course, learner.progress);
  if (const auto page =
          last ? first_open_page(course.lessons[last->lesson], learner.progress, last->page) : std::nullopt)
    return progress::PagePlace{last->lesson, *page};
  for (std::size_t k = 0; k < course.lessons.size(); ++k) {
    const std::size_t lesson = (k + (last ? last->lesson : 0)) % course.lessons.size();
    const std::optional<std::size_t> page = first_open_page(course.lessons[lesson], learner.progress);
    if (page && is_on_route(course, lesson, is_core_only)) return progress::PagePlace{lesson, *page};
  }
  return std::nullopt;
}

}  // namespace

Json map_json(const session::LearnerState& learner, bool is_core_only) {
  const lesson::Course& course = *learner.course;
  Json lessons = Json::array();
  for (std::size_t k = 0; k < course.lessons.size(); ++k) {
    if (!is_on_route(course, k, is_core_only)) continue;
    const lesson::Lesson& lesson = course.lessons[k];
    const auto part = std::ranges::find_if(
        course.parts, [&](const lesson::CoursePart& each) { return each.first <= k && k < each.end; });
    const bool is_finished = !first_open_page(lesson, learner.progress);
    lessons.push_back({{"name", lesson.name},
                       {"number", lesson.number},
                       {"title", lesson.title},
                       {"part", part != course.parts.end() ? part->title : ""},
                       {"summary", prose_json(session::lenient_prose(lesson.summary, {}))},
                       {"isCore", lesson.is_core},
                       {"isFinished", is_finished},
                       {"resume", is_finished ? 1 : place_to_resume(course, k, learner.progress).page + 1},
                       {"pages", pages_json(lesson, learner.progress)}});
  }
  const std::optional<progress::PagePlace> next = place_to_continue(learner, is_core_only);
  return {
      {"lessons", std::move(lessons)},
      {"hasCore", course.lessons.size() > 1 && std::ranges::any_of(course.lessons, &lesson::Lesson::is_core)},
      {"isCoreOnly", is_core_only},
      {"next", next ? link_json(course, *next) : Json()}};
}

Json glossary_json(const lesson::Course& course) {
  Json terms = Json::array();
  for (const lesson::Term& term : course.glossary) {
    const auto lesson = std::ranges::find(course.lessons, term.lesson, &lesson::Lesson::name);
    const auto index = static_cast<std::size_t>(lesson - course.lessons.begin());
    terms.push_back({{"term", term.term},
                     {"forms", term.forms},
                     {"meaning", prose_json(session::lenient_prose(term.meaning, {}))},
                     {"lesson", lesson != course.lessons.end() ? link_json(course, {index}) : Json()}});
  }
  return terms;
}

Json position_json(const session::LearnerState& learner, bool is_core_only) {
  const lesson::Course& course = *learner.course;
  const auto neighbour = [&](bool forwards) {
    std::optional<progress::PagePlace> place = neighbour_of(course, *learner.place, forwards);
    while (place && place->lesson != learner.place->lesson &&
           !is_on_route(course, place->lesson, is_core_only))
      place = neighbour_of(course, *place, forwards);
    return place ? link_json(course, *place) : Json();
  };
  return {{"here", link_json(course, *learner.place)},
          {"pages", pages_json(learner.lesson(), learner.progress)},
          {"back", neighbour(false)},
          {"next", neighbour(true)}};
}

}  // namespace warpwalk::engine
