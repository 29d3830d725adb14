// Findings, costs, origins and other orders, in the real window.
#include <gmock/gmock.h>

#include <fstream>

#include "tests/app/window/window_fixture.hpp"

namespace warpwalk::tests {
namespace {

constexpr const char* rotation = R"(__global__ void rotate(int* x) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[t] = x[t];
  x[t] = cell[(t + 1) % 8];
})";

constexpr const char* lost_update = R"(__global__ void count(int* total) {
  *total += 1;
})";

TEST_F(Window, AFindingIsMarkedUntilItIsDismissed) {
  open({write("rotate.cu", rotation), "--grid", "1", "--block", "8", "--arg", "x=iota(8)"});
  AWAIT(state.shows("Tested fix"));
  EXPECT_TRUE(state.shows("__syncthreads()"));
  EXPECT_TRUE(state.shows("1 error"));
  EXPECT_TRUE(state.shows("A kernel with an error is not timed"));

  click("finding 0");
  xdotool({"mousemove", "4", "4"});
  AWAIT(state.finding == 0 && state.view == "memory" && state.thread >= 0 && state.line >= 4);
  const int step = state.step;
  for (const char* line : {"source: line 4", "source: line 5"})
    AWAIT(pixels(spot(line).inset(60, 0), theme.error) > 200);
  press({"Left"});
  AWAIT(state.step == step - 1 && state.finding == 0 && state.resting);
  // Along its lower edge, away from the flag that the view itself puts on a finding's cell.
  diagrams::Rect edge = spot("view: cell[1] ").inset(10, -5);
  edge = edge.cut_bottom(5);
  AWAIT(pixels(edge, theme.error) > 5);

  press({"Escape"});
  AWAIT(state.finding == -1 && pixels(edge, theme.error) == 0);

  // From the number of either line, and from the scrubber.
  for (const char* line : {"source: line 4", "source: line 5"}) {
    click_at(spot(line), 0.03F, 0.5F);
    AWAIT(state.finding == 0 && state.step == step);
    press({"Escape", "Home"});
    AWAIT(state.finding == -1 && state.step == 0);
  }
  click_spot("scrubber: race");
  AWAIT(state.finding == 0 && state.step == step);
}

TEST_F(Window, TellsALinesCostsAndKeepsNotesQuiet) {
  open({write("gather.cu", "__global__ void gather(int* x) {\n  x[threadIdx.x * 8] = 1;\n}\n"), "--grid", "1",
        "--block", "32", "--arg", "x=zeros(256)"});
  EXPECT_TRUE(state.shows("uncoalesced"));
  EXPECT_FALSE(state.shows("Usual fix"));
  AWAIT(state.shows("Timing needs an NVIDIA GPU, and none is in use."));
  hover_spot("source: line 2");
  AWAIT(state.shows("Global memory: 32 sectors, where 4 would do") && state.shows("of the optimised build"));
  press({"f"});
  AWAIT(state.finding == 0 && state.shows("Usual fix"));
}

TEST_F(Window, SaysWhatWasNotFullyChecked) {
  open({"block_dot", "--set", "n=65536", "--set", "threads=256", "--record-budget", "1"});
  EXPECT_TRUE(state.shows("Not fully checked"));
  EXPECT_FALSE(state.shows("No findings"));
  EXPECT_TRUE(state.shows("too large to check fully for"));
}

TEST_F(Window, FollowsAValueBackToItsInputs) {
  open({"block_dot", "--view", "memory"});
  press({"End"});
  AWAIT(state.step == state.steps - 1);
  click_spot("view: cell[1] ");
  AWAIT(state.shows("cell[1] = 171 Thread 1 of block 0 wrote it on line 14") && state.shows("cell[3] = 45"));
  EXPECT_TRUE(state.shows("In the end it comes from a[1], a[3], a[5]"));
  AWAIT(pixels(spot("view: cell[3] ").inset(-4, -4), theme.accent) > 100);
  EXPECT_EQ(pixels(spot("view: cell[2] ").inset(4, -4), theme.accent), 0);

  click("source 1");
  AWAIT(state.shows("cell[3] = 45 Thread 3") && state.shows("cell[7] = 15") && state.line == 14);
  click("source 1");
  AWAIT(state.shows("cell[7] = 15 Thread 7 of block 0 wrote it on line 8") && state.line == 8);
  click("source 0");
  AWAIT(state.shows("The host gave it this value."));
  click("Previous value");
  AWAIT(state.shows("cell[7] = 15 Thread 7") && state.line == 8);
  click("Close the trail");
  AWAIT(!state.controls.contains("Close the trail"));

  // In the tree, a cell stands for the value that it had in its row.
  press({"3", "End"});
  AWAIT(state.view == "tree" && state.step == state.steps - 1);
  click_spot("view: cell[1] = 54");
  AWAIT(state.shows("cell[1] = 54 Thread 1 of block 0 wrote it on line 8"));
}

TEST_F(Window, AWrongResultIsFollowedBackInOneClick) {
  open({write("copy.cu",
              "__global__ void copy(const int* x, int* y) {\n  y[threadIdx.x] = x[threadIdx.x / 2];\n}\n"),
        "--grid", "1", "--block", "2", "--arg", "x=[5,6]", "--arg", "y=uninit(2)", "--expect", "y=x"});
  EXPECT_TRUE(state.shows("y[1] should be 6, but it is 5."));
  EXPECT_GT(pixels("finding 0", theme.error), 400) << "the map has a red tile";
  click("Follow it back");
  AWAIT(state.shows("y[1] = 5 Thread 1 wrote it on line 2") && state.shows("x[0] = 5"));
  EXPECT_EQ(state.line, 2);
  hover_spot("view: y[1] ");
  AWAIT(state.shows("expected in the end: 6"));

  click("Launch…");
  AWAIT(state.controls.contains("field Expected y"));
  press({"Tab", "Tab", "Tab", "Tab", "Tab", "Tab"});
  type("[5,5]");
  press({"Return"});
  AWAIT(state.shows("y matches the expected values."));
}

TEST_F(Window, ShowsARaceGoingWrongAndComesBack) {
  open({write("count.cu", lost_update), "--grid", "1", "--block", "64", "--arg", "total=zeros(1)"});
  click("Show it going wrong");
  AWAIT(state.shows("their results differ"));
  std::vector<std::string> orders;
  std::vector<std::string> results;
  for (std::size_t k = 1; k < state.texts.size(); ++k) {
    if (!state.texts[k].starts_with("total[0] = ") || !state.controls.contains(state.texts[k - 1])) continue;
    orders.push_back(state.texts[k - 1]);
    results.push_back(state.texts[k]);
  }
  ASSERT_EQ(orders.size(), 2);
  EXPECT_NE(results[0], results[1]);
  const auto holds = [&](const std::string& result) {
    return std::ranges::any_of(
        state.spots, [&](const auto& each) { return each.first.starts_with("view: " + result + "\n"); });
  };
  for (const std::size_t k : {1, 0, 1}) {
    click(orders[k]);
    AWAIT(!state.busy && holds(results[k]));
  }
  click("Return to the first run");
  AWAIT(!state.busy && holds(results[0]) && state.controls.contains("Show it going wrong"));
}

TEST_F(Window, ASearchForOrdersIsCancelled) {
  write("count.cu", lost_update);
  const auto launch_of = [](const std::string& grid) {
    return R"json({"source": "count.cu", "buffers": {"total": "zeros(1)"},
      "launches": [{"block": 1024, "grid": ")json" +
           grid + "\"}]}";
  };
  const std::string file = write("count.json", launch_of("1"));
  std::filesystem::create_directory(folder / "unwatched");
  std::filesystem::create_hard_link(file, folder / "unwatched/count.json");
  open({file});
  // The search reads the file again, and this run would take hours. Through the link, the window hears of no
  // save.
  std::ofstream(folder / "unwatched/count.json") << launch_of("2^24");
  press({"w"});
  AWAIT(state.shows("Trying other orders"));
  press({"Right"});
  AWAIT(state.step == 1);
  click("Stop trying");
  AWAIT(state.controls.contains("Show it going wrong") && state.resting);
}

TEST_F(Window, ACardCountsElementsAsElements) {
  open({write("half.cu",
              "__global__ void half(const int* x, int* y, int n) { y[threadIdx.x] = x[threadIdx.x]; }"),
        "--grid", "1", "--block", "4", "--arg", "x=iota(8)", "--arg", "y=uninit(8)", "--arg", "n=8"});
  EXPECT_TRUE(state.shows("unwritten-output warning, line 1 (4 elements)"));
}

}  // namespace
}  // namespace warpwalk::tests
