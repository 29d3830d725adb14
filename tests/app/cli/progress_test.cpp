#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;

class ProgressCommand : public ShellTest {
 protected:
  [[nodiscard]] Ran progress(const std::string& words) const {
    return run("XDG_DATA_HOME=\"$PWD/data\" warpwalk progress " + words);
  }
};

TEST_F(ProgressCommand, TakesInASitesFileAndGivesItBack) {
  folder.write("mine.json", R"({"title": "Mine", "pages": [{"title": "A"}]})");
  folder.write("site.json", R"({"version": 1, "recent": [], "pages": [
      {"lesson": "/course/mine.json", "page": "A"}, {"lesson": "scan", "page": "B", "texts": ["my answer"]}]})");
  EXPECT_THAT(progress("--export out.json").err, HasSubstr("no progress to export"));
  EXPECT_THAT(progress("--import site.json").err, HasSubstr("--import site.json COURSE.json"));
  EXPECT_EQ(progress("--import site.json mine.json").err, "Added the progress on 2 pages to yours.\n");
  ASSERT_EQ(progress("--export out.json").status, 0);
  EXPECT_THAT(system::read_file(folder.path() / "out.json"),
              testing::AllOf(HasSubstr("my answer"), HasSubstr((folder.path() / "mine.json").string())));
}

TEST_F(ProgressCommand, ChangesNothingWhereItCannotRead) {
  const std::string newer = R"({"version": 2})";
  folder.write("data/warpwalk/progress.json", newer);
  folder.write("empty.json", R"({"version": 1, "recent": [], "pages": []})");
  folder.write("cut.json", R"({"version": 1, "rec)");
  for (const auto& [words, cause] : {std::pair{"--import empty.json", "from a newer warpwalk"},
                                     {"--export out.json", "from a newer warpwalk"},
                                     {"--import cut.json", "cut.json: this is no progress file"},
                                     {"", "give either"}}) {
    const Ran ran = progress(words);
    EXPECT_EQ(ran.status, 2) << words;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
  EXPECT_EQ(system::read_file(folder.path() / "data/warpwalk/progress.json"), newer);
}

}  // namespace
}  // namespace warpwalk::tests
