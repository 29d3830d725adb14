// The marks of the Warps view. Their shapes tell a lane's states apart, so that colour is only for who it is.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>

#include "visualizer/diagrams/style.hpp"
#include "visualizer/diagrams/warp_steps.hpp"

namespace warpwalk::diagrams {

enum class LaneMark : std::uint8_t {
  runs,
  masked,  // Its warp runs the line without it.
  waits,
  diverges,  // Runs a branch at which its warp diverges.
  barrier,
  shuffle,
  votes_yes,
  votes_no,
  ends,
  stopped,
  some_run,  // Stands for several lanes.
  none,
};

using LaneMarks = std::bitset<static_cast<std::size_t>(LaneMark::none) + 1>;

// One of runs, masked, waits, parts, votes_yes, votes_no and none.
LaneMark mark_of(const WarpStep& step, std::uint32_t lane);

// "is masked off while its warp runs this line". `first_thread` is that of lane 0.
std::string lane_description(const WarpStep& step, std::uint32_t lane, std::uint32_t first_thread);

void add_lane_mark(Drawing& drawing, const Theme& theme, Rect rect, LaneMark mark, Colour colour);

// One line that names the marks in use.
void add_lane_legend(Drawing& drawing, const Style& style, Rect room, const LaneMarks& used);

}  // namespace warpwalk::diagrams
