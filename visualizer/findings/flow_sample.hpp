// A few blocks of each large launch, to follow when the whole data flow would not fit in memory. Blocks that
// take the same path lose or repeat the same terms, and all that the others need add is which elements they
// read.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "visualizer/findings/launch_sequences.hpp"
#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::findings {

struct FlowSample {
  std::map<std::uint32_t, std::set<std::uint64_t>> blocks;  // By launch. Small launches are followed whole.
  // By region, the elements that are read where the flow does not show it. They count as used.
  std::map<unsigned, std::vector<bool>> read_elsewhere;
};

// Each launch must be whole or screened.
FlowSample sample_blocks(const replay::Replay& replay, const LaunchSequence& sequence);

// One for each lane of each record.
std::uint64_t count_events(const replay::ExecutionOrder& order, replay::WarpRange warps);

}  // namespace warpwalk::findings
