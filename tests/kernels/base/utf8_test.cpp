#include "kernels/base/utf8.hpp"

#include <gmock/gmock.h>

#include <vector>

namespace warpwalk::tests {
namespace {

TEST(Utf8, StepsAlikeBothWaysThroughGoodAndBadBytes) {
  const std::string_view text = "\xb5\xb5xé\xa9€\xe2\x82 😀\x80\xe9y\xff\xf0\x9f";
  std::vector<std::string_view> characters;
  for (std::size_t at = 0; at < text.size(); at = utf8::character_end(text, at)) {
    characters.push_back(utf8::character_at(text, at));
    EXPECT_EQ(utf8::character_start(text, utf8::character_end(text, at)), at);
  }
  EXPECT_THAT(characters, testing::ElementsAre("\xb5", "\xb5", "x", "é", "\xa9", "€", "\xe2", "\x82", " ",
                                               "😀", "\x80", "\xe9", "y", "\xff", "\xf0", "\x9f"));
}

TEST(Utf8, DecodesOnlyWhatIsWellFormed) {
  EXPECT_EQ(utf8::code_of("x"), U'x');
  EXPECT_EQ(utf8::code_of("é"), U'é');
  EXPECT_EQ(utf8::code_of("€"), U'€');
  EXPECT_EQ(utf8::code_of("😀"), U'😀');
  for (const char* bad : {"\xb5", "\xe2\x82", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"})
    EXPECT_FALSE(utf8::code_of(bad));
}

}  // namespace
}  // namespace warpwalk::tests
