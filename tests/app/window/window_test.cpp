#include <gmock/gmock.h>

#include "kernels/system/locations.hpp"
#include "tests/app/window/window_fixture.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;

TEST_F(Window, StepsBothWaysByKeyButtonAndScrubber) {
  open({"block_dot"});
  EXPECT_EQ(state.step, 0);
  EXPECT_TRUE(state.shows("Recorded on: "));
  EXPECT_TRUE(state.shows("one legal order"));
  const int last = state.steps - 1;

  press({"Right", "Right", "Right", "Left"});
  AWAIT(state.step == 2 && state.resting);
  const std::vector<std::string> at_step_two = state.texts;
  press({"End"});
  AWAIT(state.step == last);
  press({"Home", "Right", "Right"});
  AWAIT(state.step == 2 && state.resting);
  EXPECT_EQ(state.texts, at_step_two);

  click("Step forward");
  AWAIT(state.step == 3);
  click("Step back");
  AWAIT(state.step == 2);
  click("Last");
  AWAIT(state.step == last);
  click("scrubber");
  AWAIT(std::abs((2 * state.step) - last) <= 1);
  xdotool({"mousedown", "1", "mousemove", "1270", "300", "mouseup", "1"});
  AWAIT(state.step == last);
  click("First");
  AWAIT(state.step == 0);

  press({"space"});
  AWAIT(state.step >= 2);
  press({"ctrl+q"});
  EXPECT_EQ(exit_status(), 0) << log();
}

TEST_F(Window, StepsByBarrierAndByLaunch) {
  open({"two_pass_sum"});
  press({"g"});
  AWAIT(state.pace == "barrier");
  press({"Right"});
  AWAIT(state.line == 6);
  press({"Right"});
  AWAIT(state.line == 9);
  click("pace");
  AWAIT(state.pace == "launch");
  press({"Right", "Right"});
  AWAIT(state.launch == 1);
  press({"End", "2"});
  AWAIT(state.view == "memory" && state.shows("19900"));
}

TEST_F(Window, PaintsEachViewInTheThreadsColours) {
  open({"block_dot"});
  EXPECT_EQ(state.view, "tree");
  click("Threads");
  AWAIT(state.view == "threads" && state.shows("Grid of 2 blocks of 8 threads"));
  AWAIT(pixels("view", theme.thread(3)) > 100);

  click("Memory");
  AWAIT(state.view == "memory" && state.shows("shared memory of block 0"));
  AWAIT(pixels("view", theme.thread(0)) == 0);  // Nothing is touched yet.
  press({"Right", "Right", "Right"});
  for (std::uint32_t thread = 0; thread < 4; ++thread) AWAIT(pixels("view", theme.thread(thread)) > 500);
  AWAIT(pixels("source", theme.current_line) > 2000);

  press({"3", "End"});
  AWAIT(state.view == "tree" && state.shows("stride 4") && state.shows("stride 1"));
  AWAIT(pixels("view", theme.thread(0)) > 100);
}

TEST_F(Window, SelectsThreadsAndBlocks) {
  open({"grid_stride_add", "--set", "blocks=12"});
  press({"bracketright", "Down", "Down"});
  AWAIT(state.block == 1 && state.thread == 1);
  click("next Block");
  AWAIT(state.block == 2);
  click("Block");
  press({"1", "1", "Return"});
  AWAIT(state.block == 11 && state.resting);
  EXPECT_EQ(state.view, "threads");

  hover("variables", 0.9F, 0.08F);
  AWAIT(state.shows("thread 3 of block 11"));
  xdotool({"click", "1"});
  AWAIT(state.thread == 3);
  press({"Escape"});
  AWAIT(state.thread == -1);
}

TEST_F(Window, PickerOpensAnotherKernel) {
  open({"block_dot"});
  click("picker");
  click("open one_block_add");
  AWAIT(state.input == "one_block_add" && !state.busy && state.shows("stride 4"));
  EXPECT_EQ(state.view, "threads");
  press({"k"});
  AWAIT(state.controls.contains("open block_dot"));
  press({"Down", "Return"});
  AWAIT(state.input == "grid_stride_add" && !state.busy && state.shows("stride 8"));
}

TEST_F(Window, ASliderRunsAgainAndKeepsThePlace) {
  open({"one_block_add"});
  press({"Right", "Right", "Right", "Right"});
  AWAIT(state.step == 4);
  const WindowState before = state;

  click("slider n", 0.98F);
  AWAIT(state.values["n"] > 11 && !state.busy && state.steps > before.steps);
  EXPECT_EQ(state.line, before.line);

  click("value n");
  press({"1", "1", "Return"});
  AWAIT(state.values["n"] == 11 && !state.busy && state.steps == before.steps && state.resting);
  tab_to("slider threads");
  press({"Right"});
  AWAIT(state.values["threads"] == 5 && state.shows("stride 5"));
}

TEST_F(Window, ALongRunIsCancelledWhileFramesGoOn) {
  write("spin.cu", R"(__global__ void spin(unsigned* out, int rounds) {
  unsigned x = threadIdx.x;
  for (int i = 0; i < rounds; ++i) x = x * 3 + 1;
  out[threadIdx.x] = x;
})");
  // At `heavy` = 1 this would take days.
  open({write("spin.json", R"json({"version": 1, "title": "Spin", "source": "spin.cu",
    "parameters": {"heavy": {"default": 0, "min": 0, "max": 1}},
    "buffers": {"out": "zeros(32)"},
    "launches": [{"grid": "1 + heavy * 2^24", "block": 32, "args": {"rounds": "2 + heavy * 2^20"}}]})json")});
  const int steps = state.steps;
  ASSERT_GT(steps, 2);

  click("slider heavy", 0.95F);
  AWAIT(state.busy && state.shows("Compiling and running"));
  press({"Right", "Right"});
  AWAIT(state.step == 2);
  const std::uint64_t frame = state.frame;
  AWAIT(state.frame > frame + 5);
  EXPECT_TRUE(state.busy);
  EXPECT_EQ(state.steps, steps);

  click("Cancel");
  AWAIT(!state.busy && state.values["heavy"] == 0);
  EXPECT_EQ(state.step, 2);
  press({"k"});
  click("open block_dot");
  AWAIT(state.input == "block_dot" && !state.busy && state.shows("stride 4"));
}

TEST_F(Window, ShowsACompilerErrorThenFindingsAndOutput) {
  const std::string start =
      "__global__ void shift(int* x) {\n  if (threadIdx.x == 0) printf(\"hello\\n\");\n";
  const std::string file = write("shift.cu", start + "  x[threadIdx.x + 1] = missing;\n}\n");
  open({file, "--grid", "1", "--block", "4", "--arg", "x=zeros(4)"});
  EXPECT_TRUE(state.shows("shift.cu, line 3"));
  EXPECT_TRUE(state.shows("x[threadIdx.x + 1] = missing;"));
  EXPECT_EQ(state.steps, 0);

  write("shift.cu", start + "  x[threadIdx.x + 1] = 7;\n}\n");
  click("Run again");
  AWAIT(state.steps > 0 && state.shows("out-of-bounds"));
  EXPECT_THAT(state.texts, testing::Contains("hello"));
  click("finding 0");
  AWAIT(state.line == 3 && state.thread == 3 && state.view == "memory" && state.shows("skipped: x[4]"));
}

TEST_F(Window, OpensASavedTrace) {
  const std::string trace = folder / "add.wwt";
  const std::string program = system::running_program().parent_path().parent_path() / "warpwalk";
  ASSERT_EQ(
      Child({}, {program, "record", "one_block_add", "--device", "cpu", "-o", trace}, folder / "log").wait(),
      0);
  open({trace});
  EXPECT_TRUE(state.shows("Grid of 1 block of 4 threads"));
  EXPECT_TRUE(state.shows("one_block_add.cu"));
}

TEST_F(Window, SaysSoWithoutADisplay) {
  launch({"block_dot"});
  EXPECT_EQ(exit_status(), 2);
  EXPECT_THAT(log(), HasSubstr("no display"));
}

TEST_F(Window, SaysSoWithoutOpenGl) {
  start_display({"-extension", "GLX"});
  launch({"block_dot"});
  EXPECT_EQ(exit_status(), 2);
  EXPECT_THAT(log(), HasSubstr("needs OpenGL"));
}

}  // namespace
}  // namespace warpwalk::tests
