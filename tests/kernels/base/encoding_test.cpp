#include "kernels/base/encoding.hpp"

#include <gmock/gmock.h>

#include "kernels/base/error.hpp"

namespace warpwalk::tests {
namespace {

using namespace std::string_literals;
using testing::StartsWith;
using testing::ThrowsMessage;

TEST(Encoding, AShortTextReadsAlikeHoweverItWasSaved) {
  for (const std::string& bytes :
       {"µ€\n\n"s, "\xef\xbb\xbfµ€\r\n\r\n"s, "\xb5\x80\r\r"s, "\xff\xfe\xb5\0\xac\x20\r\0\n\0\n\0"s,
        "\xfe\xff\0\xb5\x20\xac\0\n\0\n"s, "\xff\xfe\0\0\xb5\0\0\0\xac\x20\0\0\n\0\0\0\n\0\0\0"s})
    EXPECT_EQ(decode_text(bytes, "f"), "µ€\n\n") << bytes;
  EXPECT_EQ(decode_text("", "f"), "");
}

TEST(Encoding, AnUnknownCodePageLosesNoByte) {
  EXPECT_EQ(decode_text("1\x81"s + "2\xe9\\n", "f"), "1\u00812é\\n");
}

TEST(Encoding, RefusesWhatIsNotText) {
  for (const std::string& bytes : {"a\0b\0"s, "\xff\xfex"s, "\xff\xfe\0\xd8x\0"s})
    EXPECT_THAT([&] { decode_text(bytes, "f"); },
                ThrowsMessage<InputError>(StartsWith("f: this is not a text")));
}

TEST(Encoding, RefusesAShiftJisCommentOnlyWhereItWouldHideCode) {
  for (const char* bytes : {"a;\n// \x95\\\nb;\n", "a;\r// \x95\\\rb;\r"})
    EXPECT_THAT([&] { decode_source(bytes, "k.cu"); }, ThrowsMessage<InputError>(StartsWith("k.cu:2: ")));
  EXPECT_EQ(decode_source("// \x95\\\n\nb;\n", "k.cu"), "// •\\\n\nb;\n");
  EXPECT_EQ(decode_source("// é\\\nb\n", "k.cu"), "// é\\\nb\n");
}

}  // namespace
}  // namespace warpwalk::tests
