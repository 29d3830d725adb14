// A few blocks of each large launch, to follow when the whole data flow would not fit in memory.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "visualizer/findings/launch_sequences.hpp"
#include "visualizer/findings/stand_ins.hpp"
#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::findings {

struct FlowSample {
  std::map<std::uint32_t, std::set<std::uint64_t>> blocks;  // By launch. Small launches are followed whole.
  // For the same launches, if those blocks stand in for all the others.
  std::map<std::uint32_t, std::vector<StandIn>> stand_ins;
  // If they do not: by region, the elements that are read where the flow does not show it. They count as
  // used.
  std::map<unsigned, std::vector<bool>> read_elsewhere;
};

// One block of each sort. `with_ends` adds the first two and the last, which show what blocks have in common
// and where the arrays end. Absent if a large launch has no stand-ins.
std::optional<FlowSample> sample_sorts(const replay::Replay& replay, const LaunchSequence& sequence,
                                       bool with_ends);

// For want of that, blocks that take different paths. Each launch must be whole or screened.
FlowSample sample_blocks(const replay::Replay& replay, const LaunchSequence& sequence);

// One for each lane of each record.
std::uint64_t count_events(const replay::ExecutionOrder& order, replay::WarpRange warps);

}  // namespace warpwalk::findings
