// A tested fix, in the real window.
#include <gmock/gmock.h>

#include "kernels/system/files.hpp"
#include "tests/app/window/window_fixture.hpp"

namespace warpwalk::tests {
namespace {

TEST_F(Window, ATestedFixIsOneClickAndOneUndo) {
  const std::string head =
      "__global__ void k(int* x) {\r\n  __shared__ int cell[8];\r\n  cell[threadIdx.x] = 1;\r\n";
  const std::string tail = "  x[threadIdx.x] = cell[7 - threadIdx.x];\r\n}\r\n";
  const std::string file = write("k.cu", head + tail);
  open({file, "--grid", "1", "--block", "8", "--arg", "x=iota(8)"});
  AWAIT(state.shows("Tested fix Put __syncthreads() after line 3"));
  click("Apply the fix");
  AWAIT(state.controls.contains("editor") && state.shows("No findings"));
  EXPECT_EQ(system::read_file(file), head + tail);

  press({"ctrl+z", "ctrl+Return"});
  AWAIT(state.shows("1 error"));
  press({"ctrl+y", "ctrl+s"});
  AWAIT(state.shows("Saved."));
  EXPECT_EQ(system::read_file(file), head + "  __syncthreads();\r\n" + tail);
}

}  // namespace
}  // namespace warpwalk::tests
