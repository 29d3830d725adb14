#include "tests/app/window/window_fixture.hpp"

namespace warpwalk::tests {
namespace {

TEST_F(Window, OpensASuiteOnItsChartsAndTurnsToAnother) {
  open({"add"});
  AWAIT(state.shows("One thread, one block, a full grid") && state.shows("CPU loop"));
  click_spot("view: Vector add by size");
  AWAIT(state.shows("Vector add by size") && state.shows("2^24"));
}

}  // namespace
}  // namespace warpwalk::tests
