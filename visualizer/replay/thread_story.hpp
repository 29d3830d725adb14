// What one thread does in one step, with its real values.
#pragma once

#include <cstdint>
#include <string>

#include "visualizer/replay/replay.hpp"

namespace warpwalk {

// "cell[0] = 7 + 13 = 20". The working is shown only where the trace holds every operand and it comes out
// right. Empty if the thread changes and reads nothing.
std::string thread_story(const Replay& replay, std::uint32_t step, ThreadId thread);

}  // namespace warpwalk
