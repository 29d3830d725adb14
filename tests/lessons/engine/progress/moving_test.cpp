#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "kernels/system/disk.hpp"
#include "lessons/engine/progress/course_position.hpp"
#include "lessons/engine/progress/progress_merge.hpp"
#include "lessons/engine/progress/site_migration.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using progress::CourseProgress;
using progress::merged;
using progress::PageKey;
using testing::ElementsAre;
using testing::HasSubstr;

class MovingProgress : public testing::Test {
 protected:
  const std::string folder = "tests/lessons/engine/progress/site_version1/";
  const lesson::Course course = lesson::find_course(folder + "course.json", system::disk());
  const PageKey guess = progress::key_of(course.lessons[0], 2);
  const PageKey task = progress::key_of(course.lessons[1], 0);
};

TEST_F(MovingProgress, AMergeLosesNothingAndASecondChangesNothing) {
  const CourseProgress mine{
      {{task, {.texts = {"a", "both"}, .passed = "a", .hints = 1}}, {guess, {.predicted = {{"", false}}}}},
      {task}};
  const CourseProgress other{{{task, {.texts = {"b", "both"}, .passed = "older", .hints = 2}},
                              {guess, {.predicted = {{"B", true}}}},
                              {{"scan", "Seen"}, {}}},
                             {{"scan", "Seen"}, {task.lesson, "Not ticked"}}};
  const CourseProgress both = merged(mine, other, course);
  EXPECT_EQ(both.pages.at(task),
            (progress::PageRecord{.texts = {"a", "both", "b", "older"}, .passed = "a", .hints = 2}));
  EXPECT_EQ(both.pages.at(guess).predicted, (progress::PredictionRecord{"B", false}));
  EXPECT_TRUE(both.pages.contains({"scan", "Seen"}));
  EXPECT_THAT(both.recent, ElementsAre(task, PageKey{"scan", "Seen"}));
  for (const CourseProgress& again : {mine, other, both}) EXPECT_EQ(merged(both, again, course), both);
  EXPECT_EQ(merged({}, other, course), other);
}

TEST_F(MovingProgress, ALecturersLessonIsKnownByItsFileName) {
  const PageKey in_site{"/course/week_1.json", "Ticked"};
  const PageKey shipped{"week_1", "Ticked"};
  const PageKey foreign{"/course/week_2.json", "Ticked"};
  const CourseProgress both =
      merged({}, {{{in_site, {.passed = "x"}}, {shipped, {}}, {foreign, {}}}, {in_site}}, course);
  EXPECT_TRUE(is_done(course.lessons[1], 0, both));
  EXPECT_THAT(both.pages, testing::UnorderedElementsAre(testing::Key(task), testing::Key(shipped),
                                                        testing::Key(foreign)));
  EXPECT_THAT(both.recent, ElementsAre(task));
}

TEST_F(MovingProgress, AFileIsReadHoweverItWasSaved) {
  const CourseProgress mine{{{{"scan", "Try"}, {.texts = {"a\r\nb"}}}}};
  std::string windows = "\xef\xbb\xbf";
  std::string wide = "\xff\xfe";
  for (const char c : encode_course_progress(mine)) {
    windows += c == '\n' ? "\r\n" : std::string{c};
    wide += {c, '\0'};
  }
  EXPECT_EQ(progress::read_progress_file(windows, "p.json"), mine);
  EXPECT_EQ(progress::read_progress_file(wide, "p.json"), mine);
  const auto refusal = [](const std::string& text) {
    return input_error_of([&] { progress::read_progress_file(text, "p.json"); });
  };
  EXPECT_THAT(refusal(windows.substr(0, 60)), HasSubstr("p.json: this is no progress file"));
  EXPECT_THAT(refusal(R"({"version": 2})"), HasSubstr("p.json: this progress file is from a newer"));
}

// local_storage.json is what the recorded site's own script stored for this course.
TEST_F(MovingProgress, WhatTheRecordedSiteStoredCarriesOver) {
  const auto storage = nlohmann::json::parse(system::read_file(folder + "local_storage.json"));
  std::vector<std::string> done =
      nlohmann::json::parse(storage.at("warpwalk: " + course.title).get<std::string>()).at("done");
  done.emplace_back("gone/A page");
  CourseProgress mine;
  carry_over(mine, course, done);
  std::vector<bool> is_page_done;
  for (const lesson::Lesson& lesson : course.lessons) {
    for (std::size_t k = 0; k < lesson.pages.size(); ++k) is_page_done.push_back(is_done(lesson, k, mine));
  }
  EXPECT_THAT(is_page_done, ElementsAre(true, false, true, true, false));
  EXPECT_THAT(mine.pages.at(task).texts, testing::IsEmpty());
  EXPECT_THAT(mine.recent, ElementsAre(task, guess));
  EXPECT_EQ(progress::read_progress_file(encode_course_progress(mine), ""), mine);

  const CourseProgress real{{{task, {.texts = {"x"}, .passed = "x"}}, {guess, {.predicted = {{"B", true}}}}}};
  EXPECT_EQ(merged(mine, real, course).pages.at(task), real.pages.at(task));
  mine = real;
  carry_over(mine, course, done);
  for (const PageKey& key : {task, guess}) EXPECT_EQ(mine.pages.at(key), real.pages.at(key));
}

}  // namespace
}  // namespace warpwalk::tests
