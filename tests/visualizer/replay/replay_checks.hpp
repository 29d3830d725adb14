// Ways to take a trace apart and to read a replay, for several tests.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/samples/samples.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::tests {

// Forwards, backwards, two seeds, and one thread at a time.
std::vector<devices::RunOptions> schedules();

// Rewrites each warp's stream from each lane's own records, one lane to a record.
using LaneRecords = std::vector<std::vector<Record>>;
Trace rewritten(Trace trace, const std::function<std::vector<Record>(LaneRecords)>& rewrite);

// Sentences on what is illegal in a replay: records lost or out of their thread's order, and ordered accesses
// out of theirs.
std::vector<std::string> order_faults(const replay::Replay& replay);

// Sentences on each load or atomic that read another value than its cell is drawn with, and on each cell of
// global memory that is last drawn with another value than the launch left. Every block must be recorded.
std::vector<std::string> value_faults(const replay::Replay& replay);

// The `nth` step, from 0, on the line that holds `text`.
std::uint32_t step_on(const replay::Replay& replay, const std::string& text, int nth = 0);

struct WarpLanes {
  std::uint64_t block = 0;
  std::uint32_t warp = 0;  // In the block.
  LaneMask lanes = 0;

  bool operator==(const WarpLanes&) const = default;
};

// Who takes part in a step: all of them, or those of one block.
std::vector<WarpLanes> warps_in(const replay::Replay& replay, std::uint32_t step);
std::vector<std::uint32_t> threads_of(const replay::Replay& replay, std::uint32_t step,
                                      std::uint64_t block = 0);
replay::ArrayId array_named(const replay::Replay& replay, const std::string& name,
                            replay::ThreadId owner = {});

}  // namespace warpwalk::tests
