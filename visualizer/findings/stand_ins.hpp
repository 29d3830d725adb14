// A kept block stands in for the others of its sort, which the screening saw do the same elsewhere in memory.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings {

// Its members are numbered from 0, which is the block itself.
struct StandIn {
  std::uint64_t block = 0;
  const BlockSort* sort = nullptr;  // Null if it has no other member.
  std::size_t own = 0;              // Into the sort's blocks, as are the next.
  std::vector<std::uint32_t> others;

  [[nodiscard]] std::size_t members() const { return others.size() + 1; }
  [[nodiscard]] std::uint64_t block_of(std::size_t member) const {
    return member == 0 ? block : sort->blocks[others[member - 1]];
  }
  // Null if nothing is known of the other members there, as in a branch that picks a value.
  [[nodiscard]] const SortAccess* access(std::uint32_t site, unsigned region) const;
  // How many bytes past the block's own accesses a member's lie.
  [[nodiscard]] std::int64_t shift(const SortAccess* access, std::size_t member) const {
    return member == 0 ? 0
                       : static_cast<std::int64_t>(access->firsts[others[member - 1]] - access->firsts[own]);
  }
};

// Rising, and each block of the launch is a member of one. They take in the blocks of `wanted` that are kept.
// Absent if some sort is unknown or has no block in the trace.
std::optional<std::vector<StandIn>> find_stand_ins(const TracedLaunch& traced,
                                                   const std::set<std::uint64_t>& wanted = {});

}  // namespace warpwalk::findings
