// How often a sum holds each element, over all blocks of a sample's launches.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "visualizer/findings/element_fates.hpp"

namespace warpwalk::findings {

// A term of a sum that one block writes.
struct BlockTerm {
  replay::NodeId node = 0;
  replay::NodeId outlet = 0;
  std::uint32_t times = 0;
  // The intakes that it is made from, up to the first no_index. It counts for the first one's element.
  std::array<replay::NodeId, 4> loads{no_index, no_index, no_index, no_index};
  bool is_plain = true;  // The same loads make the same term.
};

// Where a sum first takes a value that it has already.
struct RepeatedTerm {
  replay::NodeId counterpart = 0;  // The load, in the block or its stand-in.
  std::uint64_t block = 0;
  Address address = 0;
};

using RepeatCounts = std::map<unsigned, std::vector<std::pair<std::int64_t, std::uint64_t>>>;

struct TermTally {
  RepeatCounts repeats;  // By region, the rising elements that are held more than once, and how often.
  std::optional<RepeatedTerm> first;
};

// `terms` rise by node. `result` is where the sums end, and `partial` are the arrays of partial sums.
TermTally tally_terms(const BlockFlows& blocks, const std::vector<BlockTerm>& terms, LaunchRegion result,
                      const std::set<LaunchRegion>& partial);

}  // namespace warpwalk::findings
