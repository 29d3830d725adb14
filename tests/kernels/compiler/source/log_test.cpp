#include "kernels/compiler/source/log.hpp"

#include <gmock/gmock.h>

namespace warpwalk::tests {
namespace {

source::NamedFile name_logged_file(std::string_view path) {
  return {std::filesystem::path(path).filename().string(), !path.starts_with("/usr")};
}

std::string errors_text(std::string_view log) {
  const compiler::CompileRequest request{.source = {"k.cu", "\n#include <vector>\n"}};
  return InputError(pruning::diagnostics_of(source::errors_in(log, request, name_logged_file))).what();
}

TEST(CompilerLog, GivesTheSameAdviceWhicheverCompilerSpeaks) {
  for (const char* log : {"week:1/k.cu(3): catastrophic error: cannot open source file \"a.h\"\n",
                          "week(1)/k.cu:3:10: fatal error: a.h: No such file or directory\n"
                          "    3 | #include \"a.h\"\n      |          ^~~~~\ncompilation terminated.\n"})
    EXPECT_EQ(errors_text(log), "k.cu:3: cannot find a.h; give its folder with -I");
}

TEST(CompilerLog, PlacesALibrarysErrorAtTheUsersLine) {
  EXPECT_EQ(errors_text("/usr/sum.h(9): error: no operator matches\n"
                        "            operand types are: S + S\n"
                        "    return a + b;\n"
                        "             ^\n"
                        "          detected during instantiation of \"T sum(T)\" at line 4 of k.cu\n"),
            "k.cu:4: no operator matches; operand types are: S + S (inside sum.h:9)");
  EXPECT_EQ(errors_text(
                "In file included from k.cu:2:\n/usr/vector:7:1: error: bad\n/usr/vector:5:1: note: here\n"),
            "k.cu:2: bad (inside vector:7)");
}

TEST(CompilerLog, KeepsOnlyTheUsersWarnings) {
  EXPECT_THAT(source::warnings_in("k.cu:5:3:   required from 'f(): g'\n/usr/a.h:1:1: warning: theirs\n"
                                  "k.cu:6:7: warning: ours\n    6 | int x;\n",
                                  name_logged_file),
              testing::ElementsAre(Diagnostic{"k.cu", 6, "ours"}));
}

TEST(CompilerLog, QuotesALogThatItCannotRead) {
  EXPECT_EQ(errors_text("Killed\n"), "k.cu: the compiler failed: Killed");
  EXPECT_STREQ(InputError(source::link_errors_in("Killed\n", "k.cu", name_logged_file)).what(),
               "k.cu: the linker failed: Killed");
}

}  // namespace
}  // namespace warpwalk::tests
