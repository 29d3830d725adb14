// Plays every page of every shipped lesson, and holds the course to its own rules.
#include <gmock/gmock.h>

#include "app/services/services.hpp"
#include "app/session/lesson_check.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/system/disk.hpp"
#include "lessons/engine/lesson/board.hpp"
#include "lessons/engine/lesson/course.hpp"
#include "tests/support/samples/layout_checks.hpp"

namespace warpwalk::tests {
namespace {

using testing::IsEmpty;

const lesson::Course& the_course() {
  static const lesson::Course course = lesson::shipped_course(system::disk());
  return course;
}

constexpr diagrams::Size diagram_frame{600, 430};

void expect_answerable(const replay::Replay& replay, const lesson::AskedPrediction& asked) {
  const diagrams::Drawing board = draw_board(replay, asked, {}, diagram_frame, test_style());
  EXPECT_THAT(layout_faults(board), IsEmpty());
  lesson::Guess guess{asked.answer.number};
  for (const diagrams::Hit& hit : board.hits) {
    if ((hit.cell && asked.answer.cells.contains(*hit.cell)) ||
        (hit.thread && asked.answer.threads.contains({*hit.block, *hit.thread})))
      toggle(guess, hit);
  }
  EXPECT_TRUE(judge(asked, guess).right);
  EXPECT_FALSE(judge(asked, {}).right);
  for (const lesson::AskedPrediction::Mistake& mistake : asked.mistakes)
    EXPECT_FALSE(judge(asked, mistake.guess).right);
}

void expect_drawn(const lesson::LessonPage& page, const lesson::PageRuns& runs,
                  const lesson::ShownPage& shown) {
  // An estimate comes after its page. check_lesson() has made sure that it does.
  if (!runs.run || diagrams::shows_estimate(page.view)) return;
  SCOPED_TRACE(page.title + " " + testing::PrintToString(runs.choices.sliders));
  const replay::Replay& replay = runs.run->replay;
  const std::uint32_t step = shown.prediction ? shown.prediction->then : shown.step;
  const diagrams::Selection& selection = shown.prediction ? shown.prediction->selection : shown.selection;
  const replay::Forest forest =
      page.view == ViewKind::tree ? find_trees(replay, selection.block) : replay::Forest();
  const diagrams::Drawing drawing = diagrams::draw_view(
      page.view, {replay, step, diagram_frame, selection, test_style(), runs.run->report.findings},
      {*runs.run, &forest, runs.timing.get()});
  EXPECT_THAT(drawing.hits, testing::Not(IsEmpty()));
  EXPECT_THAT(layout_faults(drawing), IsEmpty());
  if (shown.prediction) expect_answerable(replay, *shown.prediction);
}

void expect_plays(const lesson::Lesson& lesson, session::Session& session) {
  SCOPED_TRACE(lesson.name);
  const session::LessonCheck check =
      check_lesson(lesson, the_course().glossary, session, {devices::DeviceChoice::cpu}, expect_drawn);
  for (const Diagnostic& mistake : check.mistakes) ADD_FAILURE() << to_string(mistake);
  EXPECT_GT(check.runs, 0U);
}

class CoursePartPlays : public testing::TestWithParam<std::size_t> {};

TEST_P(CoursePartPlays, AtEverySlidersEnds) {
  ASSERT_EQ(the_course().parts.size(), 4U);
  const lesson::CoursePart& part = the_course().parts.at(GetParam());
  session::Session session(services::native_services());
  for (std::size_t k = part.first; k < part.end; ++k) expect_plays(the_course().lessons[k], session);
}

TEST_P(CoursePartPlays, OnAGpu) {
  const std::string why_not =
      launch::Runner(native::native_platform()).device(devices::DeviceChoice::automatic).why_no_gpu.text();
  if (!why_not.empty()) GTEST_SKIP() << "needs a GPU: " << why_not;
  const lesson::CoursePart& part = the_course().parts.at(GetParam());
  session::Session session(services::native_services());
  for (std::size_t k = part.first; k < part.end; ++k) {
    for (const Diagnostic& mistake :
         check_lesson(the_course().lessons[k], {}, session, {devices::DeviceChoice::gpu}).mistakes)
      ADD_FAILURE() << to_string(mistake);
  }
}

INSTANTIATE_TEST_SUITE_P(Course, CoursePartPlays, testing::Range<std::size_t>(0, 4));

TEST(Course, EveryLessonHasTheLearnerPredictChangeAndWrite) {
  for (const lesson::Lesson& lesson : the_course().lessons) {
    const auto has = [&](auto test) { return std::ranges::any_of(lesson.pages, test); };
    EXPECT_TRUE(has([](const lesson::LessonPage& page) { return page.prediction.has_value(); }))
        << lesson.name;
    EXPECT_TRUE(has([](const lesson::LessonPage& page) { return !page.sliders.empty(); })) << lesson.name;
    EXPECT_TRUE(has([](const lesson::LessonPage& page) { return page.exercise.has_value(); })) << lesson.name;
    EXPECT_FALSE(lesson.notes.text.empty() || lesson.summary.empty() || lesson.number.empty()) << lesson.name;
    EXPECT_TRUE(lesson.is_shipped);
  }
}

// What a lesson's pages work out from their runs, at the sliders' defaults.
std::set<std::string> figures_of(const std::string& name, session::PageRunner& player) {
  std::set<std::string> figures;
  for (const lesson::LessonPage& page :
       std::ranges::find(the_course().lessons, name, &lesson::Lesson::name)->pages) {
    lesson::ShownPage shown = show_page(page, player.play(page), {});
    if (shown.prediction)
      shown.text.insert(shown.text.end(), shown.prediction->why.begin(), shown.prediction->why.end());
    for (const lesson::Paragraph& paragraph : shown.text) {
      for (const lesson::ProseSpan& span : paragraph.spans) {
        if (span.figure) figures.insert(span.text);
      }
    }
  }
  return figures;
}

TEST(Course, ItsWellKnownFiguresComeOutOfRuns) {
  using testing::IsSupersetOf;
  session::Session session(services::native_services());
  session::PageRunner player(session, {devices::DeviceChoice::cpu});
  EXPECT_THAT(figures_of("one_loop", player), IsSupersetOf({"3, 3, 3 and 2", "11"}));
  EXPECT_THAT(figures_of("any_size", player), IsSupersetOf({"1000", "512", "488"}));
  EXPECT_THAT(figures_of("reduction_tree", player), IsSupersetOf({"8", "4", "2"}));
  EXPECT_THAT(figures_of("finishing_the_sum", player), IsSupersetOf({"64", "19900", "141", "161991000"}));
  EXPECT_THAT(figures_of("floats", player), IsSupersetOf({"161991000", "161991008"}));
}

TEST(Course, HasEveryExerciseOnceInItsOwnLesson) {
  std::multiset<std::pair<std::string, std::int64_t>> set_in_lessons;
  for (const lesson::Lesson& lesson : the_course().lessons) {
    for (const lesson::LessonPage& page : lesson.pages) {
      if (page.exercise) set_in_lessons.emplace(page.exercise->name, std::stoi(lesson.number));
    }
  }
  std::vector<std::pair<std::string, std::int64_t>> shipped;
  for (const exercise::Exercise& exercise : exercise::shipped_exercises(system::disk()))
    shipped.emplace_back(exercise.name, exercise.lesson);
  EXPECT_THAT(set_in_lessons, testing::UnorderedElementsAreArray(shipped));
}

TEST(Course, TheCoreRouteReachesTheTreeInSixLessons) {
  std::vector<std::string> core;
  for (const lesson::Lesson& lesson : the_course().lessons) {
    if (lesson.is_core) core.push_back(lesson.number);
  }
  EXPECT_THAT(core, testing::ElementsAre("1a", "2", "3", "4", "10", "12"));
}

TEST(Course, ExplainsEachTermOnceAndBeforeItIsUsed) {
  std::set<std::string> known;
  std::set<std::string> meanings{""};  // A span that is no term has none.
  for (const lesson::Lesson& lesson : the_course().lessons) {
    for (const lesson::Term& term : lesson.terms) {
      EXPECT_TRUE(known.insert(term.term).second) << lesson.name << ": " << term.term;
      meanings.insert(term.meaning);
    }
    for (const lesson::LessonPage& page : lesson.pages) {
      std::string text = page.text.text;
      if (page.prediction) text += "\n" + page.prediction->ask.text + "\n" + page.prediction->why.text;
      for (const lesson::Paragraph& paragraph :
           lesson::set_prose(text, the_course().glossary, [](const std::string&) { return "1"; })) {
        for (const lesson::ProseSpan& span : paragraph.spans)
          EXPECT_TRUE(meanings.contains(span.meaning))
              << lesson.name << ", " << page.title << ": " << span.text;
      }
    }
  }
}

}  // namespace
}  // namespace warpwalk::tests
