// Estimates, in the real window.
#include <gmock/gmock.h>

#include "tests/app/window/window_fixture.hpp"

namespace warpwalk::tests {
namespace {

TEST_F(Window, AKernelOfOnesOwnHasASpeedAndItsCode) {
  const std::string file =
      write("k.cu", "__global__ void k(int* x) {\n  int t = threadIdx.x;\n  x[t] += t;\n}\n");
  open({file, "--grid", "1", "--block", "32", "--arg", "x=iota(32)"});
  AWAIT(state.shows("estimated for an H100"));
  press({"8"});
  AWAIT(state.shows("Speed on an H100"));
  click_spot("view: Estimate for a T4");
  AWAIT(state.shows("Speed on a T4") && state.shows("Not calibrated"));
  click_spot("view: Show: Lines");
  AWAIT(state.shows("The costliest lines") && !state.shows("How busy"));
  click_spot("view: Line 3");
  AWAIT(state.line == 3 && state.step == 0);
  press({"9"});
  AWAIT(state.shows("optimised for sm_75") && state.shows("st.global"));
}

}  // namespace
}  // namespace warpwalk::tests
