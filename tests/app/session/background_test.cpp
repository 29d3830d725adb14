#include "app/session/background.hpp"

#include <gtest/gtest.h>

namespace warpwalk::tests {
namespace {

TEST(Background, WorkRunsWhileItsCallerGoesOn) {
  std::promise<int> given;
  auto result = session::in_background([awaited = given.get_future()]() mutable { return awaited.get(); });
  EXPECT_TRUE(session::is_running(result));
  given.set_value(7);
  EXPECT_EQ(result.get(), 7);
  EXPECT_FALSE(session::is_running(result));
}

TEST(Background, WorkThatGotNoThreadIsNotWaitedFor) {
  auto result = std::async(std::launch::deferred, [] { return 7; });
  EXPECT_FALSE(session::is_running(result));
  EXPECT_EQ(result.get(), 7);
}

}  // namespace
}  // namespace warpwalk::tests
