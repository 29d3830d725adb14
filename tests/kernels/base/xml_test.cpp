#include "kernels/base/xml.hpp"

#include <gtest/gtest.h>

namespace warpwalk::tests {
namespace {

TEST(Xml, EscapesMarkupAndReplacesWhatItCannotHold) {
  EXPECT_EQ(xml_escaped("a<b>&\"é€😀\n"), "a&lt;b&gt;&amp;&quot;é€😀\n");
  EXPECT_EQ(xml_escaped("n\xe9 \x01"), "n\uFFFD \uFFFD");
  EXPECT_EQ(xml_escaped("\xc0\x80\xed\xa0\x80\xe2\x82"), "\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD");
}

}  // namespace
}  // namespace warpwalk::tests
