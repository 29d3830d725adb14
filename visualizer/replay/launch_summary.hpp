// What many blocks or cells do at a step, taken together. It is exact for the blocks that were recorded, and
// costs the same for a patch of any size.
#pragma once

#include <cstdint>
#include <map>

#include "visualizer/replay/memory.hpp"
#include "visualizer/replay/tallies.hpp"

namespace warpwalk::replay {

struct BlocksSummary {
  std::uint64_t recorded = 0;        // Blocks.
  std::uint64_t active_threads = 0;  // They take part in the step.
  Portion finished = Portion::none;  // Blocks.

  bool operator==(const BlocksSummary&) const = default;
};

struct CellsSummary {
  std::uint64_t written = 0;  // In the step. An atomic both reads and writes.
  std::uint64_t read = 0;
  Portion touched = Portion::none;  // So far in this launch.

  bool operator==(const CellsSummary&) const = default;
};

// Of one launch. Building it reads the whole launch.
class LaunchSummary {
 public:
  LaunchSummary(const Replay& replay, std::uint32_t launch);

  // Of a named array. See find_array_shapes.
  [[nodiscard]] const IndexSpace& shape(unsigned region) const { return shapes_.at(region); }

  [[nodiscard]] BlocksSummary blocks(std::uint32_t step, const Patch& patch) const;
  [[nodiscard]] CellsSummary cells(std::uint32_t step, const ArrayId& array, const Patch& patch) const;

 private:
  struct Uses {
    StepTally written;
    StepTally read;
    StepByKey first_touch;
  };

  void tally_blocks();
  void tally_cells();
  [[nodiscard]] CellsSummary count_cells(std::uint32_t step, const ArrayId& array, const Patch& patch) const;

  const Replay* replay_;
  std::uint32_t launch_;
  IndexSpace grid_;
  std::map<unsigned, IndexSpace> shapes_;
  StepTally active_;
  StepByKey finished_;
  std::map<unsigned, Uses> uses_;  // Of global and constant arrays.
};

}  // namespace warpwalk::replay
