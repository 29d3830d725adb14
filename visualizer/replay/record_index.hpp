// What scheduling needs of a launch's records, read once: each record's outline, and for each ordered access
// its turn at its address.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk {

struct Outline {
  std::uint32_t site = 0;
  std::uint32_t position = 0;
  LaneMask lanes = 0;
  // For a branch, the lanes that take it. For a warp collective or an ordered access, where its lanes'
  // entries begin in RecordIndex::details.
  std::uint32_t extra = 0;
};

struct RecordIndex {
  std::vector<Outline> outlines;
  std::vector<std::uint32_t> warp_starts;  // One more than there are warps.
  // For a lane of a collective, the lanes that it waits for. For one of an ordered access, its turn, or
  // no_index if it was skipped. The turns at one address are consecutive.
  std::vector<std::uint32_t> details;
  std::vector<bool> opens_address;  // For each turn.
  std::vector<std::set<unsigned>> site_regions;

  [[nodiscard]] std::uint32_t detail(const Outline& outline, std::uint32_t lane) const {
    const LaneMask below = outline.lanes & ((LaneMask{1} << lane) - 1);
    return details[outline.extra + static_cast<std::uint32_t>(std::popcount(below))];
  }
};

// Throws InputError if the records do not fit the kernel or the launch.
RecordIndex index_records(const Kernel& kernel, const Launch& launch);

inline std::uint32_t first_lane(LaneMask lanes) {
  return static_cast<std::uint32_t>(std::countr_zero(lanes));
}

// Of a branch's record.
LaneMask taken_lanes(const Record& record);

// The lanes of a warp that hold a thread.
inline LaneMask lanes_of_warp(const LaunchConfig& config, std::uint32_t warp) {
  const std::uint64_t threads = config.block.count() - (std::uint64_t{warp} * warp_size);
  return threads >= warp_size ? ~LaneMask{0} : (LaneMask{1} << threads) - 1;
}

}  // namespace warpwalk
