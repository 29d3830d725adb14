#include "visualizer/panels/player.hpp"

#include <gtest/gtest.h>

#include "tests/support/run_source.hpp"

namespace warpwalk {
namespace {

std::shared_ptr<const LoadedRun> loop_of(int n, std::uint32_t blocks = 1) {
  constexpr const char* source = R"(__global__ void fill(int* x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = i;
})";
  return load_run(std::make_shared<const Trace>(trace_source(source, {blocks}, {1}, {zeros(8), n})), 0,
                  [] { return false; });
}

std::uint32_t line_of(const Player& player) {
  return player.run()->replay.steps().at(player.step()).place.line;
}

TEST(Player, KeepsItsPlaceThroughAShorterRun) {
  Player player;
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
  Player player;
  player.show(loop_of(2));
  player.seek(player.last_step());
  player.show(loop_of(8));
  EXPECT_EQ(player.step(), player.last_step());
}

TEST(Player, PlaysToTheEndAndStops) {
  Player player;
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
  Player player;
  player.show(loop_of(2, 6));
  player.select({5, 0});
  player.show(loop_of(2, 2));
  EXPECT_EQ(player.selection().block, 1);
  player.show(loop_of(2, 6));
  EXPECT_EQ(player.selection().block, 5);
}

}  // namespace
}  // namespace warpwalk
