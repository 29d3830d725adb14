// `check` as a function, against the command itself.
#include "app/check/check_command.hpp"

#include <gmock/gmock.h>

#include "app/cli/flags/flags.hpp"
#include "kernels/native/native_platform.hpp"
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class CheckAsJson : public ShellTest {
 protected:
  std::string json_of(const std::string& line) {
    return check::check_as_json(flags::split_words(line), session, remarks);
  }
  std::string refusal_of(const std::string& line) {
    return input_error_of([&] { json_of(line); });
  }

  session::Session session{{native::native_platform()}};
  launch::Remarks remarks;
};

TEST_F(CheckAsJson, GivesWhatTheCommandPrints) {
  folder.write("k.cu",
               "__global__ void k(int* x) {\n  x[threadIdx.x] = 1;\n  x[64 + threadIdx.x] = x[63 - "
               "threadIdx.x];\n}\n");
  const std::string line = "'" + (folder.path() / "k.cu").string() +
                           "' --device cpu --block 64 --arg 'x=iota(128)' --origin 'x[64]' --buffer x";
  const std::string printed = run("warpwalk check --json " + line).out;
  for (const char* field : {"\"race\"", "\"edits\"", "\"orders\"", "\"origins\""})
    EXPECT_THAT(printed, HasSubstr(field));
  EXPECT_EQ(json_of(line), printed);
  EXPECT_EQ(json_of("check --json " + line), printed);
}

TEST_F(CheckAsJson, RefusesWrongWordsAsTheCommandDoes) {
  for (const std::string line :
       {"", "block_dot --blok 2", "block_dot --block", "block_dot --grid 1 --grid 2", "block_dot stray",
        "block_dot --device tpu", "block_dot \u2013device cpu", "block_dot --device cpu --buffer none",
        "block_dott", "missing.cu", "block_dot -- 1", "run.wwt --block 2"})
    EXPECT_EQ(refusal_of(line) + '\n', run("warpwalk check " + line).err) << line;
}

TEST_F(CheckAsJson, RefusesWhatOnlyTheCommandDoes) {
  EXPECT_THAT(refusal_of("block_dot --junit a.xml"), HasSubstr("--junit is only for the installed command"));
  EXPECT_THAT(refusal_of("--help"), HasSubstr("--help is only for the installed command"));
  EXPECT_THAT(refusal_of("lesson:12"), HasSubstr("lesson:12 is a lesson or a course"));
}

TEST(LineOfFlags, IsSplitAsByAShell) {
  EXPECT_THAT(flags::split_words(" a\t'b  c'd \"e\\\"\\f\" '' g\\ h \\\n 'i\\'\n"),
              ElementsAre("a", "b  cd", "e\"\\f", "", "g h", "i\\"));
  EXPECT_EQ(input_error_of([] { flags::split_words("--arg 'x=iota(4)"); }),
            "the quote ' is never closed, in: x=iota(4)");
}

TEST(LineOfFlags, GivesItsLaunchBack) {
  EXPECT_EQ(flags::launch_line({"k", "2", "64", "", {{"x", "iota(128)"}}}),
            "--kernel k --grid 2 --block 64 --arg 'x=iota(128)'");
  const spec::LaunchSpec launch{"f<int, 'a'>",
                                "2,3",
                                "n / 2",
                                "64",
                                {{"x", "[1, 2]"}, {"n", "-4"}},
                                {{{"x", "ones(2)"}}, "1e-5", "a b.cu", "g", "1", "8"}};
  EXPECT_EQ(flags::parse_request("k.cu", flags::split_words(flags::launch_line(launch))).launch, launch);
}

TEST(LineOfFlags, NamesAFlagThatNoLaunchHas) {
  const auto refusal = [](const char* word) {
    return input_error_of([&] { flags::parse_request("k.cu", {word}); });
  };
  EXPECT_EQ(refusal("--blok=2"), "a launch has no flag --blok; did you mean '--block'?");
  EXPECT_THAT(refusal("--help"), HasSubstr("a launch has no flag --help"));
  EXPECT_EQ(refusal("--grid"), "--grid needs a value");
}

}  // namespace
}  // namespace warpwalk::tests
