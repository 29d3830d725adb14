// Where each thread stands at a step, and what its variables hold.
#pragma once

#include <cstdint>
#include <vector>

#include "visualizer/replay/replay.hpp"

namespace warpwalk::replay {

enum class ThreadStatus : std::uint8_t {
  active,      // Takes part in this step.
  idle,        // Has not begun, or skips this line.
  waiting,     // Its next move is a barrier, or a shuffle or vote, that others have yet to reach.
  finished,    // Ran to its end.
  cut_short,   // Its records end before its end: a failed assert, a stopped launch or a full budget.
  unrecorded,  // Its block is not in the trace.
};

struct VariableValue {
  std::uint32_t variable = 0;  // Into Kernel::variables.
  Bits bits = 0;               // Of the variable's own scalar type; see value_text.
  std::uint32_t step = 0;      // When it took this value.

  bool operator==(const VariableValue&) const = default;
};

struct ThreadState {
  ThreadStatus status = ThreadStatus::idle;
  Place place;  // The line that it ran last, or where it waits; the kernel's first line before it begins.
  // Those in scope that have a value, by index. A thread that has ended keeps those of its last line.
  std::vector<VariableValue> variables;

  bool operator==(const ThreadState&) const = default;
};

// One for each thread of the warp. Costs about as much as thread_state.
std::vector<ThreadState> warp_state(const Replay& replay, std::uint32_t step, std::uint64_t block,
                                    std::uint32_t warp);
ThreadState thread_state(const Replay& replay, std::uint32_t step, ThreadId thread);

// As warp_state, less the variables, which may lie far back.
std::vector<ThreadState> warp_status(const Replay& replay, std::uint32_t step, std::uint64_t block,
                                     std::uint32_t warp);

}  // namespace warpwalk::replay
