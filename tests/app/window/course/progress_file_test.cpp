#include <gmock/gmock.h>

#include <thread>

#include "lessons/engine/progress/file/progress_file.hpp"
#include "lessons/engine/progress/progress_store.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ProgressFile : public testing::Test {
 protected:
  static void visit(progress::ProgressStore& store, const progress::PageKey& page) {
    store.change([page](progress::CourseProgress& progress) { progress.visit(page); });
  }
  void edit(progress::ProgressStore& store, const std::string& before, const std::string& after) const {
    store.change([page = key, before, after](progress::CourseProgress& progress) {
      progress.pages[page].edit(before, after);
    });
  }
  [[nodiscard]] progress::CourseProgress filed() const {
    return progress::ProgressStore(progress::progress_file_in(data.path())).progress();
  }
  [[nodiscard]] std::string text(const char* name) const { return system::read_file(data.path() / name); }

  ScratchFolder data;
  progress::PageKey key{"barriers", "Your turn"};
};

TEST_F(ProgressFile, Version1IsReadAndWrittenBack) {
  const std::string fixture = system::read_file("tests/app/window/course/progress_version_1.json");
  data.write("progress.json", fixture);
  const progress::CourseProgress progress = filed();
  EXPECT_THAT(progress.recent, ElementsAre(key));
  EXPECT_EQ(progress.pages.at(key),
            (progress::PageRecord{{}, {"// mine\n", "// another window's\n"}, "// passed\n", 2}));
  EXPECT_EQ(progress.pages.at({"/home/ada/guards.json", "Who writes?"}).predicted,
            (progress::PredictionRecord{"thread 0, thread 1", true}));
  EXPECT_EQ(encode_course_progress(progress), fixture);
}

TEST_F(ProgressFile, OnlyTheFirstTryCountsAsRightFirstTime) {
  progress::PageRecord record;
  record.predict("11", false);
  record.predict("3", true);
  record.predict("", false);
  EXPECT_EQ(record.predicted, (progress::PredictionRecord{"3", false}));
}

TEST_F(ProgressFile, EachDamagedFileIsSetAsideWhole) {
  const std::vector<std::string> damaged{"", R"({"version": 1, "recent": [)", R"({"version": 1})", "[]",
                                         R"({"version": 1, "recent": [], "pages": [{"lesson": 1}]})"};
  for (const std::string& contents : damaged) {
    data.write("progress.json", contents);
    progress::ProgressStore store(progress::progress_file_in(data.path()));
    visit(store, key);
    EXPECT_THAT(store.notice(), HasSubstr("set aside as " + (data.path() / "progress-damaged-").string()));
    EXPECT_THAT(filed().recent, ElementsAre(key));
  }
  for (std::size_t k = 0; k < damaged.size(); ++k)
    EXPECT_EQ(system::read_file(data.path() / ("progress-damaged-" + std::to_string(k + 1) + ".json")),
              damaged[k]);
}

TEST_F(ProgressFile, DamageWhileAWindowIsOpenLosesNothing) {
  progress::ProgressStore store(progress::progress_file_in(data.path()));
  edit(store, "", "mine");
  data.write("progress.json", "{");
  visit(store, {"atomics", "first"});
  EXPECT_THAT(filed().pages.at(key).texts, ElementsAre("mine"));
}

TEST_F(ProgressFile, ANewerFileIsLeftAlone) {
  data.write("progress.json", R"({"version": 2})");
  progress::ProgressStore store(progress::progress_file_in(data.path()));
  visit(store, key);
  EXPECT_THAT(store.notice(), HasSubstr("newer warpwalk"));
  EXPECT_THAT(store.progress().recent, ElementsAre(key));
  EXPECT_EQ(text("progress.json"), R"({"version": 2})");
}

TEST_F(ProgressFile, WhatCannotBeSavedGetsANoticeAndIsSavedLater) {
  data.write("folder", "a file stands in its way");
  progress::ProgressStore store(progress::progress_file_in(data.path() / "folder"));
  edit(store, "", "mine");
  EXPECT_THAT(store.notice(), HasSubstr("lasts only until this window closes"));
  std::filesystem::remove(data.path() / "folder");
  visit(store, key);
  EXPECT_EQ(store.notice(), "");
  EXPECT_THAT(text("folder/progress.json"), HasSubstr("mine"));
  EXPECT_THAT(progress::ProgressStore(progress::progress_file_in(std::nullopt)).notice(),
              HasSubstr("XDG_DATA_HOME"));
}

TEST_F(ProgressFile, TwoWindowsKeepBothTextsOfAnExercise) {
  progress::ProgressStore first(progress::progress_file_in(data.path()));
  edit(first, "starter", "common");
  progress::ProgressStore second(progress::progress_file_in(data.path()));
  edit(first, "common", "a");
  visit(second, key);
  edit(second, "common", "b");
  edit(first, "a", "aa");
  EXPECT_THAT(filed().pages.at(key).texts, ElementsAre("aa", "b"));
}

TEST_F(ProgressFile, WindowsThatSaveAtOnceLoseNoPage) {
  const auto browse = [&](const char* lesson) {
    progress::ProgressStore store(progress::progress_file_in(data.path()));
    for (int page = 0; page < 20; ++page) visit(store, {lesson, std::to_string(page)});
  };
  std::thread other(browse, "a");
  browse("b");
  other.join();
  EXPECT_EQ(filed().pages.size(), 40U);
  EXPECT_THAT(filed().recent,
              testing::UnorderedElementsAre(progress::PageKey{"a", "19"}, progress::PageKey{"b", "19"}));
}

}  // namespace
}  // namespace warpwalk::tests
