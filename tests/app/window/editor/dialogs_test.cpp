#include <gmock/gmock.h>

#include "app/session/editing/launch_form.hpp"
#include "app/window/editor/file_browser.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Browsing : public testing::Test {
 protected:
  Browsing() {
    for (const char* name : {"b.cu", "A.json", "run.WWT", "notes.txt", ".hidden.cu", "week 2/sum.cu"})
      folder.write(name, "");
    browser.refresh();
  }

  std::vector<std::string> names_after(const std::string& typed) {
    browser.typed = editing::TextBuffer(typed);
    browser.refresh();
    std::vector<std::string> names;
    for (const editor::FolderEntry& entry : browser.entries()) names.push_back(entry.name);
    return names;
  }

  ScratchFolder folder;
  editor::FileBrowser browser{folder.path()};
};

TEST_F(Browsing, ListsFoldersThenWhatCanBeOpened) {
  EXPECT_THAT(names_after(""), ElementsAre("..", "week 2", "A.json", "b.cu", "run.WWT"));
  EXPECT_EQ(browser.choose(), std::nullopt);
  EXPECT_EQ(browser.choose(), folder.path() / "week 2/sum.cu");
  browser.go_up();
  EXPECT_EQ(browser.folder(), folder.path());
}

TEST_F(Browsing, FollowsATypedPath) {
  EXPECT_THAT(names_after("a"), ElementsAre("A.json"));
  EXPECT_THAT(names_after(".h"), ElementsAre(".hidden.cu"));
  EXPECT_THAT(names_after((folder.path() / "week 2/../b").string()), ElementsAre("b.cu"));
  const ScopedVariable home("HOME", folder.path());
  EXPECT_THAT(names_after("~/w"), ElementsAre("week 2"));
  browser.complete();
  browser.complete();
  EXPECT_EQ(browser.typed.text(), "~/week 2/sum.cu");
  EXPECT_EQ(browser.choose(), folder.path() / "week 2/sum.cu");
}

TEST_F(Browsing, SaysWhyNothingOpens) {
  for (const auto& [typed, why] :
       {std::pair("gone/x.cu", "cannot be read: No such file"),
        std::pair("b.cu/x", "cannot be read: Not a directory"),
        std::pair("notes.txt", "Choose a source file"), std::pair("c.cu", "no 'c.cu'")}) {
    names_after(typed);
    EXPECT_EQ(browser.choose(), std::nullopt);
    EXPECT_THAT(browser.problem(), HasSubstr(why));
  }
}

spec::Outline three_kernels() {
  return {
      {},
      {{"fill", {{"y", "int*", spec::ArgumentKind::array}}},
       {"scale", {{"x", "const float*", spec::ArgumentKind::input}, {"n", "int", spec::ArgumentKind::count}}},
       {"fold<...>"}},
      {{"factor", "float"}},
      {"scale", "2", "4", "", {{"x", "iota(n)"}, {"n", "7"}}}};
}

TEST(LaunchForm, GoesToAndFromFlags) {
  editing::LaunchForm form(three_kernels());
  EXPECT_EQ(form.flags(), three_kernels().launch);
  ASSERT_EQ(form.fields.size(), 12);
  EXPECT_EQ(form.fields[4].hint, "const float*");
  form.fields[6].value.paste(" 0.5 ");
  EXPECT_THAT(form.flags().arguments,
              ElementsAre(spec::LaunchArgument{"x", "iota(n)"}, spec::LaunchArgument{"n", "7"},
                          spec::LaunchArgument{"factor", "0.5"}));
  form.turn_kernel(-1);
  EXPECT_EQ(form.flags(), (spec::LaunchSpec{"fill", "1", "16", "", {{"y", "random(16)"}}}));
  form.turn_kernel(-1);
  EXPECT_EQ(form.flags(), spec::LaunchSpec{"fold<...>"});
}

TEST(LaunchForm, HasTheExpectedResults) {
  spec::Outline outline = three_kernels();
  outline.launch = {
      "fill", "1", "4", "", {{"y", "zeros(4)"}}, {.values = {{"z", "[1]"}}, .against = "plain.cu"}};
  editing::LaunchForm form(outline);
  EXPECT_EQ(form.flags(), outline.launch);
  const auto field = [&](const std::string& name) {
    return std::ranges::find(form.fields, name, &editing::FormField::name);
  };
  EXPECT_EQ(form.blame({{"", 0, spec::InputValue{"--expect z", "[1]"}.quoting("no such buffer")}}),
            field("Expected z") - form.fields.begin());
  field("Expected z")->value = {};
  field("Expected y")->value.paste("iota(4)");
  field("Reference grid")->value.paste("2");
  EXPECT_EQ(form.flags().expected,
            (spec::ExpectedSpec{.values = {{"y", "iota(4)"}}, .against = "plain.cu", .grid = "2"}));
}

TEST(LaunchForm, PutsErrorsByTheirFields) {
  editing::LaunchForm form(three_kernels());
  EXPECT_EQ(form.blame({{"", 0, spec::InputValue{"n", "8"}.quoting("too even")}}), std::nullopt);
  EXPECT_EQ(form.blame({{"", 0, spec::InputValue{"n", "7"}.quoting("too odd")}}), 5);
  EXPECT_EQ(form.fields[5].error, "too odd");
  EXPECT_EQ(form.blame({{"k.cu", 3, "expected a \";\""}}), std::nullopt);
  EXPECT_EQ(form.fields[5].error, "");
}

TEST(LaunchFormOfAProgram, SwitchesBetweenTheWholeAndOneKernel) {
  const std::vector<std::string> arguments{"-n", "two words", "it's", ""};
  editing::LaunchForm form({.kernels = {{"first"}, {"second"}}, .launch = {"first", "2", "8"}},
                           editing::ProgramChoice{true, arguments});
  EXPECT_EQ(form.flags(), spec::LaunchSpec{});
  EXPECT_EQ(form.program_arguments(), arguments);
  form.turn_kernel(1);
  EXPECT_EQ(form.flags(), (spec::LaunchSpec{"first", "2", "8"}));
  form.turn_kernel(1);
  EXPECT_EQ(form.flags().kernel, "second");
  form.turn_kernel(1);
  EXPECT_TRUE(form.is_whole());
  EXPECT_EQ(form.program_arguments(), arguments);

  editing::LaunchForm without_kernels({}, editing::ProgramChoice{false});
  without_kernels.choose_whole(false);
  EXPECT_TRUE(without_kernels.is_whole());
}

}  // namespace
}  // namespace warpwalk::tests
