#include "app/session/player.hpp"

#include <gtest/gtest.h>

#include "app/session/lockstep.hpp"
#include "app/session/origin_trail.hpp"
#include "app/session/zooming.hpp"
#include "tests/support/run_source.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::tests {
namespace {

std::shared_ptr<const diagrams::LoadedRun> loop_of(int n, std::uint32_t blocks = 1) {
  constexpr const char* source = R"(__global__ void fill(int* x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = i;
})";
  return diagrams::load_run(std::make_shared<const Trace>(trace_source(source, {blocks}, {1}, {zeros(8), n})),
                            0, [] { return false; });
}

std::uint32_t line_of(const session::Player& player) {
  return player.run()->replay.steps().at(player.step()).place.line;
}

TEST(Player, KeepsItsPlaceThroughAShorterRun) {
  session::Player player;
  player.show(loop_of(8));
  for (int visits = 0; visits < 5; visits += static_cast<int>(line_of(player) == 3)) player.forward();
  const std::uint32_t fifth_visit = player.step();

  player.show(loop_of(2));
  EXPECT_EQ(line_of(player), 3);
  EXPECT_LT(player.step(), fifth_visit);
  player.show(nullptr);
  player.show(loop_of(7));
  EXPECT_EQ(player.step(), fifth_visit);
}

TEST(Player, StaysAtTheEnd) {
  session::Player player;
  player.show(loop_of(2));
  player.seek(player.last_step());
  player.show(loop_of(8));
  EXPECT_EQ(player.step(), player.last_step());
}

TEST(Player, PlaysToTheEndAndStops) {
  session::Player player;
  player.show(loop_of(2));
  player.toggle_play();
  double now = 0;
  std::uint32_t moves = 1;
  for (; const std::optional<double> wait = player.tick(now); ++moves) {
    EXPECT_EQ(player.step(), moves);
    now += *wait + 0.001;
  }
  EXPECT_EQ(moves, player.last_step());
  EXPECT_FALSE(player.playing());
}

TEST(Player, KeepsTheSelectionInsideTheGrid) {
  session::Player player;
  player.show(loop_of(2, 6));
  player.select({5, 0});
  player.show(loop_of(2, 2));
  EXPECT_EQ(player.selection().block, 1);
  player.show(loop_of(2, 6));
  EXPECT_EQ(player.selection().block, 5);
}

TEST(Player, MovesValuesForPartOfEachStepAtItsSpeed) {
  session::Player player;
  player.show(loop_of(8));
  player.toggle_play();
  const double length = *player.tick(0, 2);
  EXPECT_DOUBLE_EQ(*player.tick(0, 1), 2 * length);
  player.tick(length / 2, 2);
  EXPECT_GT(player.motion(), 0.5F);
  player.tick(length * 0.9, 2);
  EXPECT_FALSE(player.motion());
}

TEST(Lockstep, TheShorterRunWaitsAtItsEndAndEitherMayMove) {
  session::Player shorter;
  session::Player longer;
  session::Lockstep lockstep;
  shorter.show(loop_of(2));
  longer.show(loop_of(8));
  lockstep.join(shorter, longer);
  EXPECT_TRUE(lockstep.second_leads());
  for (const std::uint32_t step : {3U, longer.last_step(), shorter.last_step() + 1, 1U}) {
    longer.seek(step);
    lockstep.join(shorter, longer);
    EXPECT_EQ(shorter.step(), std::min(step, shorter.last_step()));
    EXPECT_EQ(longer.step(), step);
  }
  shorter.seek(4);
  shorter.pace = replay::StepSize::launch;
  lockstep.join(shorter, longer);
  EXPECT_EQ(longer.pace, replay::StepSize::launch);
  shorter.forward();
  lockstep.join(shorter, longer);
  EXPECT_EQ(longer.step(), longer.last_step());
  EXPECT_FALSE(lockstep.join(shorter, longer));
}

TEST(Zooming, KeepsWhatIsUnderTheMouseAndStaysInside) {
  const diagrams::ZoomArea area{{100, 0, 400, 50}, "x", {200, 100}, 1000, 8};
  EXPECT_EQ(session::zoomed(area, 2, 400), (diagrams::Extent{237.5, 50}));
  EXPECT_EQ(session::zoomed(area, 1000, 100), (diagrams::Extent{200, 8}));
  EXPECT_EQ(session::zoomed(area, 0.001, 300), (diagrams::Extent{0, 1000}));
  EXPECT_EQ(session::panned(area, area.shown, 100), (diagrams::Extent{175, 100}));
  EXPECT_EQ(session::panned(area, area.shown, -1e6F), (diagrams::Extent{900, 100}));
}

TEST(OriginTrail, AnswersTheLatestQuestionEvenWithoutTheWholeFlow) {
  // Not through load_run, so its report has no flow.
  const auto run =
      std::make_shared<const diagrams::LoadedRun>(std::make_shared<const Trace>(loop_of(8)->replay.trace()));
  const Address x = address_in(named_regions(run->replay, 0).front());
  const std::uint32_t end = run->replay.end_step(0);
  session::OriginTrail trail;
  trail.ask(run, end, {x + 4, 4});
  EXPECT_TRUE(trail.collect());
  trail.ask(run, end, {x + 20, 4});
  while (trail.collect()) EXPECT_EQ(trail.current(), nullptr);
  ASSERT_NE(trail.current(), nullptr);
  EXPECT_EQ(trail.current()->value.text, "x[5] = 5");
  EXPECT_EQ(trail.previous(), nullptr);
}

TEST(Zooming, ByKeysEndsOnTheFocus) {
  for (const std::uint64_t focus : {0U, 1U, 511U, 1022U, 1023U}) {
    diagrams::ZoomArea area{{100, 0, 400, 50}, "x", {0, 1024}, 1024, 1, focus};
    for (int press = 0; press < 10; ++press) area.shown = session::zoomed_on_focus(area, 2);
    EXPECT_EQ(area.shown, (diagrams::Extent{static_cast<double>(focus), 1}));
  }
  EXPECT_EQ(session::zoomed_on_focus({{100, 0, 400, 50}, "x", {200, 100}, 1000, 1, 7}, 2),
            (diagrams::Extent{225, 50}));
}

TEST(Player, PansToANewSelectionButNotBackAfterADrag) {
  session::Player player;
  player.show(loop_of(1, 100));
  player.select({.zooms = {{"blocks", {10, 5}}}});
  const diagrams::ZoomArea area{{0, 0, 400, 50}, "blocks", {10, 5}, 100, 1, 50};
  EXPECT_FALSE(player.pan_to_selection({&area, 1}));
  player.select({50});
  EXPECT_TRUE(player.pan_to_selection({&area, 1}));
  EXPECT_EQ(player.selection().zooms.at("blocks"), (diagrams::Extent{48, 5}));
  EXPECT_FALSE(player.pan_to_selection({&area, 1}));
}

}  // namespace
}  // namespace warpwalk::tests
