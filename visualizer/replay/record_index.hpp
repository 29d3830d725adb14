// What scheduling needs of a launch's records, read once: each record's outline, and the turns of the
// accesses that have an order.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "visualizer/replay/dependency_graph.hpp"
#include "visualizer/replay/replay.hpp"

namespace warpwalk::replay {

struct RecordOutline {
  std::uint32_t site = 0;
  std::uint32_t position = 0;
  LaneMask lanes = 0;
  // For a branch, the lanes that take it. For a warp collective or an access with turns, where its lanes'
  // entries begin in RecordIndex::details. Otherwise no_index.
  std::uint32_t extra = 0;
};

struct RecordIndex {
  std::vector<RecordOutline> outlines;
  std::vector<std::uint32_t> warp_starts;  // One more than there are warps.
  // For a lane of a collective, the lanes that it waits for. For one of an access, its turn, or
  // no_index if it was skipped.
  std::vector<std::uint32_t> details;
  DependencyGraph turns;
  std::set<std::uint32_t> conflicting_sites;  // Plain accesses that take turns.
  std::vector<std::set<unsigned>> site_regions;

  [[nodiscard]] std::uint32_t detail(const RecordOutline& outline, std::uint32_t lane) const {
    if (outline.extra == no_index) return no_index;
    const LaneMask below = outline.lanes & ((LaneMask{1} << lane) - 1);
    return details[outline.extra + static_cast<std::uint32_t>(std::popcount(below))];
  }
};

// Throws InputError if the records do not fit the kernel or the launch.
RecordIndex index_records(const Kernel& kernel, const Launch& launch, RecordedOrder turns);

// Of a branch's record.
LaneMask taken_lanes(const Record& record);

}  // namespace warpwalk::replay
