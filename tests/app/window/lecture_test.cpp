// What a lecture needs of the real window: motion, following, zooming, comparing, presenting and settings.
#include <gmock/gmock.h>

#include <chrono>
#include <thread>

#include "kernels/system/files.hpp"
#include "tests/app/window/window_fixture.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;

TEST_F(Window, FramesStopWhenNothingHappens) {
  open({"block_dot"});
  press({"greater", "greater", "space"});
  hover_spot("view: cell[1]");
  AWAIT(state.step == state.steps - 1 && !state.playing && state.resting && state.shows("cell[1] ="));
  // The X server may still send an event or two, so any quiet spell will do. A busy window never has one.
  const auto stays_still = [&, frame = std::uint64_t{0}]() mutable {
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
    return state.resting && std::exchange(frame, state.frame) == state.frame;
  };
  await("frames stop", stays_still);
}

TEST_F(Window, ValuesTravelWhilePlayingUnlessMotionIsReduced) {
  open({"block_dot"});
  click_spot("source: line 13");
  AWAIT(state.line == 13);
  press({"shift+comma", "shift+comma"});
  AWAIT(state.shows("speed 0.25×"));
  press({"space"});
  AWAIT(state.moving_values > 0);
  const std::uint64_t travelled = state.moving_values;
  press({"space", "s"});
  click("Reduced");
  AWAIT(std::filesystem::exists(settings()) &&
        system::read_file(settings()).find("motion\": true") != std::string::npos);
  click("4×");
  click("Close");
  AWAIT(!state.controls.contains("Close") && state.resting);
  const std::uint64_t before = state.moving_values;
  EXPECT_GE(before, travelled);
  press({"Home", "space"});
  AWAIT(state.step == state.steps - 1);
  EXPECT_EQ(state.moving_values, before);
}

TEST_F(Window, HoveringAThreadLightsItUpInOtherPanels) {
  open({"block_dot", "--view", "memory"});
  click_spot("source: line 9");
  AWAIT(state.line == 9);
  const diagrams::Rect cell = spot("view: cell[2] ").inset(-4, -4);
  const diagrams::Rect edge{cell.x + 12, cell.bottom() - 5, cell.width - 24, 5};
  AWAIT(pixels(edge, theme.text) == 0);
  hover_spot("variables: thread 2 of");
  AWAIT(pixels(edge, theme.text) > 5);
  hover_spot("variables: thread 5 of");
  AWAIT(pixels(edge, theme.text) == 0);
}

TEST_F(Window, RunsToALineAndFollowsAThread) {
  open({"block_dot"});
  click_spot("source: line 14");
  AWAIT(state.line == 14);
  const int first_visit = state.step;
  click_spot("source: line 14");
  AWAIT(state.line == 14 && state.step > first_visit);
  click_spot("source: line 5");
  AWAIT(state.shows("No thread runs line 5."));

  // Thread 7 adds nothing.
  press({"Up", "Home"});
  click("Follow");
  click_spot("source: line 13");
  AWAIT(state.line == 13 && state.thread == 7);
  press({"Right"});
  AWAIT(state.line != 13);
  EXPECT_EQ(state.line, 15);
  press({"t", "Left"});
  AWAIT(state.line == 14);
}

TEST_F(Window, ZoomsAndPansByWheelDragAndKeys) {
  open({"grid_stride_add", "--set", "n=4096", "--set", "threads=256", "--view", "memory"});
  const auto cells_in_sight = [&] {
    std::string names;
    for (const auto& [name, rect] : state.spots) names += name.starts_with("view: a[") ? name : "";
    return names;
  };
  const std::string at_first = cells_in_sight();
  std::string before;
  const auto changes = [&](const char* what, const std::function<void()>& act) {
    AWAIT(state.resting);
    before = cells_in_sight();
    act();
    await(what, [&] { return state.resting && cells_in_sight() != before; });
  };
  changes("a zoom by key", [&] { press({"minus", "minus", "minus"}); });
  changes("a pan by key", [&] { press({"l"}); });
  hover_at(spot("zoom: "), 0.8F, 0.5F);
  changes("a zoom by wheel", [&] { xdotool({"click", "4"}); });
  changes("a pan by drag", [&] {
    xdotool({"mousedown", "1", "sleep", "0.05", "mousemove_relative", "--", "-200", "0", "sleep", "0.05",
             "mouseup", "1"});
  });
  EXPECT_FALSE(state.controls.contains("Close the trail"));
  press({"0"});
  AWAIT(cells_in_sight() == at_first);
}

TEST_F(Window, ComparesTwoKernelsInStep) {
  open({"one_block_add", "--compare", "block_dot", "--set", "n=8"});
  EXPECT_TRUE(state.shows("Add with one block"));
  EXPECT_TRUE(state.controls.contains("compared source"));
  EXPECT_TRUE(state.shows("Grid of 1 block of 8 threads"));
  press({"Right", "Right", "Right", "Left"});
  AWAIT(state.step == 2 && state.compared_step == 2);
  press({"End"});
  AWAIT(state.step == state.steps - 1 && state.compared_step > state.step);
  const int last = state.compared_step;
  click("Step back");
  AWAIT(state.compared_step == last - 1 && state.step == state.steps - 1);

  click("Stop comparing");
  AWAIT(state.compared_step == -1 && state.controls.contains("variables"));
  press({"Home", "Right"});
  click("Compare");
  click("open grid_stride_add");
  AWAIT(state.compared_step == 1 && state.step == 1 && state.shows("Grid of 2 blocks of 4 threads"));
}

TEST_F(Window, RefusesAnUnknownKernelToCompare) {
  launch({"block_dot", "--compare", "histogramm"});
  EXPECT_EQ(exit_status(), 2);
  EXPECT_THAT(log(), HasSubstr("histogramm"));
}

TEST_F(Window, AClickerStepsATalkAndRevealsTheAnswer) {
  open({"block_dot"});
  const float row = spot("source: line 4").height;
  click("Present");
  AWAIT(state.presenting && !state.controls.contains("Play") && state.resting);
  EXPECT_FALSE(state.controls.contains("variables"));
  EXPECT_TRUE(state.shows("How many rounds"));
  EXPECT_GT(spot("source: line 4").height, row);

  int step = 0;
  for (const char* key : {"Next", "Right", "Down", "space"}) {
    press({key});
    ++step;
    AWAIT(state.step == step);
  }
  for (const char* key : {"Prior", "Left", "Up"}) {
    press({key});
    --step;
    AWAIT(state.step == step);
  }
  press({"End"});
  AWAIT(state.step == state.steps - 1);
  EXPECT_FALSE(state.shows("7 in all"));
  press({"Next"});
  AWAIT(state.shows("7 in all"));
  press({"Prior"});
  AWAIT(!state.shows("7 in all") && state.step == state.steps - 1);
  press({"Escape"});
  AWAIT(!state.presenting && state.controls.contains("Play"));
}

TEST_F(Window, SettingsOutlastTheWindowAndLargeTextStillFits) {
  open({"block_dot"});
  const float height = state.controls.at("Play").height;
  press({"d", "s"});
  click("200%");
  AWAIT(state.controls.at("Play").height > 1.95F * height);
  press({"ctrl+q"});
  ASSERT_EQ(exit_status(), 0);

  reopen({"block_dot"});
  EXPECT_NEAR(state.controls.at("Play").height, 2 * height, 0.5);
  AWAIT(pixels("view", diagrams::dark_theme().panel) > 10000);
  for (const auto& [pane, control] :
       {std::pair{"Source", "variables"}, {"Notes", "slider n"}, {"Diagram", "view"}}) {
    click(pane);
    await(control, [&] { return state.controls.contains(control); });
    for (const auto& [name, rect] : state.controls) EXPECT_TRUE(rect.x >= 0 && rect.right() <= 1280) << name;
  }
  EXPECT_LT(state.controls.at("caption").bottom(), state.controls.at("Play").y);
  press({"ctrl+minus"});
  AWAIT(state.controls.at("Play").height < 1.8F * height);
}

TEST_F(Window, ReadsVersionOneSettings) {
  std::filesystem::create_directories(settings().parent_path());
  std::filesystem::copy_file("tests/app/window/settings_version_1.json", settings());
  open({"block_dot"});
  EXPECT_TRUE(state.shows("speed 2×"));
  EXPECT_TRUE(state.controls.contains("Notes"));
  AWAIT(pixels("view", diagrams::dark_theme().panel) > 10000);
}

TEST_F(Window, NeverWritesOverDamagedOrNewerSettings) {
  std::filesystem::create_directories(settings().parent_path());
  system::write_file(settings(), "{\"version\": 1, \"dark\": tr");
  open({"block_dot"});
  EXPECT_THAT(log(), HasSubstr("settings.json:1"));
  press({"s"});
  for (const auto& [text, complaint, choice] :
       {std::tuple{R"({"version": 2, "dark": true})", "of version 2", "Dark"},
        {R"({"version": 1, "text_percent": 7})", "must be one of", "Light"}}) {
    system::write_file(settings(), text);
    click(choice);
    await(complaint, [&] { return state.shows(complaint); });
    EXPECT_EQ(system::read_file(settings()), text);
  }
}

TEST_F(Window, TheKeyboardReachesFieldsCellsAndLines) {
  open({"block_dot", "--view", "memory"});
  press({"question"});
  AWAIT(state.shows("Follow the selected thread"));
  press({"Escape"});
  AWAIT(!state.controls.contains("Close"));

  tab_to("value n");
  press({"Return"});
  AWAIT(state.typing);
  press({"8", "Return"});
  AWAIT(state.values["n"] == 8 && !state.busy && !state.typing);

  tab_to("view");
  press({"Right"});
  AWAIT(state.shows("a[1] ="));
  press({"Return"});
  AWAIT(state.shows("The host gave it this value."));
  EXPECT_EQ(state.step, 0);

  tab_to("source");
  while (!state.shows("Click to run to line 8.")) {
    const std::vector<std::string> before = state.texts;
    press({"Down"});
    AWAIT(state.resting && state.texts != before);
  }
  press({"Return"});
  AWAIT(state.line == 8);
}

TEST_F(Window, KeysZoomOnTheSelectedBlockAndTheZoomFollowsIt) {
  open({"tests/cases/saxpy_without_guard.cu", "--grid", "1024", "--block", "8", "--arg", "x=iota(8190)",
        "--arg", "y=ones(8190)", "--arg", "n=8190"});
  press({"f", "1", "plus", "plus", "plus", "plus", "plus"});
  AWAIT(state.block == 1023 && state.resting && state.shows("block 1023") && !state.shows("block 1022"));
  press({"bracketleft", "bracketleft"});
  AWAIT(state.block == 1021 && state.resting && state.shows("block 1021 0 1 2"));
}

TEST_F(Window, ARowLabelOfTheTreeRunsToItsLine) {
  open({"block_dot", "--view", "tree"});
  click_at(spot("view: line "));
  AWAIT(state.step > 0);
  const auto label = std::ranges::find_if(
      state.spots, [](const auto& each) { return each.first.starts_with("view: line "); });
  EXPECT_EQ(label->first, "view: line " + std::to_string(state.line));
}

TEST_F(Window, TheStatusOfAComparisonIsThatOfTheWorseKernel) {
  write("past.cu", "__global__ void past(int* x) { x[999] = 1; }");
  const std::string past = write(
      "past.json", R"j({"source": "past.cu", "buffers": {"x": "zeros(1)"}, "launches": [{"block": 1}]})j");
  for (const auto& [first, second] :
       {std::pair<std::string, std::string>{past, "block_dot"}, {"block_dot", past}}) {
    if (first == past) start_display();
    reopen({first, "--compare", second});
    EXPECT_TRUE(state.shows("1 error") && !state.shows("No findings")) << first;
  }
}

}  // namespace
}  // namespace warpwalk::tests
