// Holds the race finder to the brute-force checker.
#pragma once

#include <string>

#include "tests/visualizer/findings/races/brute_force.hpp"
#include "visualizer/replay/replay.hpp"

namespace warpwalk::tests {

// Empty if the finder names exactly the expected bytes, and only pairs that race. Otherwise, how they differ.
std::string disagreement(const replay::Replay& replay, bool updates_acquire, const AllRaces& expected);

}  // namespace warpwalk::tests
