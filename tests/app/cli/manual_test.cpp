// Follows a page of the manual: saves each listing that names its file, and runs each command.
#include <map>
#include <sstream>

#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

class Manual : public ShellTest {
 protected:
  using Statuses = std::map<std::string, int>;

  // `failures` has the commands that the page shows failing. Every other must exit with 0.
  void follow(const std::string& page, const Statuses& failures = {}) {
    std::istringstream text(system::read_file(page));
    for (std::string fence; std::getline(text, fence);) {
      if (!fence.starts_with("```")) continue;
      std::string block;
      for (std::string line; std::getline(text, line) && line != "```";) block += line + '\n';
      if (block.starts_with("// ")) folder.write(block.substr(3, block.find('\n') - 3), block);
      if (fence == "```console") run_session(block);
    }
    EXPECT_GT(commands_, 0);
    EXPECT_EQ(failures_, failures);
  }

 private:
  void run_session(const std::string& block) {
    std::istringstream lines(block);
    std::string printed;
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("$ ")) {
        EXPECT_THAT(printed, testing::HasSubstr(line));
        continue;
      }
      const std::string command = line.substr(2);
      const Ran ran = run(command);
      if (ran.status != 0) failures_[command] = ran.status;
      printed = ran.out + ran.err;
      ++commands_;
    }
  }

  int commands_ = 0;
  Statuses failures_;
};

TEST_F(Manual, TheCommandLinePageIsTrue) {
  follow("docs/command-line.md",
         {{"warpwalk check square.cu", 2},
          {"warpwalk check slide.cu", 2},
          {"warpwalk check square.cu --json --block 4 --arg n=4 --arg 'x=[1,2,3]' --arg 'y=uninit(5)'", 1},
          {"warpwalk render block_dot --step 99 -o fold.png", 2},
          {"warpwalk render block_dot --show-block 2 -o fold.png", 2},
          {"warpwalk render block_dot --size big -o fold.png", 2}});
}

TEST_F(Manual, TheFixesPageIsTrue) {
  follow("docs/fixes.md", {{"warpwalk check prefix.cu --grid 1 --block 64 --arg 'x=ones(64)'", 1}});
}

TEST_F(Manual, TheExercisesPageIsTrue) {
  follow("docs/exercises.md", {{"warpwalk grade halve halve/solution.cu halve/starter.cu", 1}});
}

TEST_F(Manual, TheExpectedResultsPageIsTrue) {
  follow("docs/expected-results.md",
         {{"warpwalk check squares.cu --grid 3 --block 2 --arg 'x=iota(6)' --arg 'y=uninit(6)' --expect "
           "'y=[0,1,4,9,16,25]'",
           1}});
}

TEST_F(Manual, TheEstimatesPageIsTrue) { follow("docs/estimates.md"); }

TEST_F(Manual, TheLaunchFilePageIsTrue) { follow("docs/launch-files.md"); }

TEST_F(Manual, TheLimitsPageIsTrue) { follow("docs/limits.md", {{"warpwalk check pasted.cu", 2}}); }

TEST_F(Manual, TheLessonsPageIsTrue) { follow("docs/lessons.md"); }

}  // namespace
}  // namespace warpwalk::tests
