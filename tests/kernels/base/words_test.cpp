#include "kernels/base/words.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace warpwalk::tests {
namespace {

TEST(RealNumber, IsAllOfADecimalThatADoubleHolds) {
  EXPECT_EQ(words::real_number("0.1"), 0.1);
  EXPECT_EQ(words::real_number(".5e1"), 5);
  EXPECT_EQ(words::real_number("5e-324"), std::numeric_limits<double>::denorm_min());
  EXPECT_EQ(words::real_number("inf"), std::numeric_limits<double>::infinity());
  EXPECT_TRUE(std::isnan(words::real_number("nan").value_or(0)));
  for (const char* text : {"", ".", " 1", "1 ", "+1", "-1", "1e", "1,5", "0x1p3", "1e999", "1e-999", "one"})
    EXPECT_EQ(words::real_number(text), std::nullopt) << text;
}

}  // namespace
}  // namespace warpwalk::tests
