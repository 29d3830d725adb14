#include "kernels/compiler/stray_characters.hpp"

#include <gmock/gmock.h>

namespace warpwalk::tests {
namespace {

TEST(StrayCharacters, AreFoundByLineAndColumnOutsideCommentsAndStrings) {
  const std::vector<compiler::StrayCharacter> strays = compiler::find_stray_characters(
      "// \u201ca\u201d\n#if 0\n\u2013\n#endif\n#include <caf\u00e9.h>\n"
      "s = \"\u2013\"; /* \u00a0 */ r = R\"(\u2019)\";\u200b\n\u03b1\uff1b");
  ASSERT_EQ(strays.size(), 3);
  EXPECT_THAT(strays[0], testing::FieldsAre(testing::_, 3, 6, 29, "a zero-width space (U+200B)", ""));
  EXPECT_THAT(strays[1],
              testing::FieldsAre(testing::_, 2, 7, 1, "the character \u03b1 (U+03B1)", std::nullopt));
  EXPECT_THAT(strays[2], testing::FieldsAre(testing::_, 3, 7, 2, "a full-width character (U+FF1B)", ";"));
}

TEST(StrayCharacters, ARepairLeavesWhatDoesNoHarm) {
  EXPECT_EQ(
      compiler::with_plain_characters("\u00a0\ufb02oat x = \u22121; // 1\u20132\r\nputs(\u201chi\u201d, "
                                      "\u2018a\u2019, \"\u201c\"); \u03b1"),
      " float x = -1; // 1\u20132\r\nputs(\"hi\", 'a', \"\u201c\"); \u03b1");
}

TEST(StrayCharacters, AreBlamedOnlyForErrorsThatTheyMayHaveCaused) {
  const std::vector<SourceFile> files{{"k.cu", "\u2026\nint x = y;"}};
  const std::vector<Diagnostic> elsewhere{{"k.cu", 2, "identifier \"y\" is undefined"}};
  EXPECT_EQ(compiler::blame_stray_characters(elsewhere, files), elsewhere);
  EXPECT_EQ(
      InputError(compiler::blame_stray_characters({{"k.cu", 1, "expected a declaration"}}, files)).what(),
      std::string("k.cu:1: column 1 has an ellipsis (U+2026); type ... in its place"));
}

}  // namespace
}  // namespace warpwalk::tests
