// The flow of a sample, cut into its blocks where they meet global memory. Moved along the arrays, each part
// is also the flow of the blocks that it stands in for.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "visualizer/findings/flow_sample.hpp"
#include "visualizer/replay/flow.hpp"

namespace warpwalk::findings {

// Bytes of a global array that a block accesses at one site.
struct Stretch {
  std::uint32_t site = 0;
  unsigned region = 0;
  std::int64_t first = 0;
  std::int64_t end = 0;
  const SortAccess* access = nullptr;
  const Array* array = nullptr;
};

struct ElementRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

struct BlockFlow {
  std::uint32_t launch = 0;
  StandIn stand_in;
  std::vector<replay::NodeId> nodes;    // Rising, as are the next two.
  std::vector<replay::NodeId> intakes;  // They take from global memory what the block did not put there.
  std::vector<replay::NodeId> outlets;  // Its writes to global memory that another block may see.

  // Those that a member's counterpart of the stretch touches.
  [[nodiscard]] ElementRange elements(const Stretch& stretch, std::size_t member) const {
    if (member != 0 && stretch.access == nullptr) return {};
    const std::int64_t shift = stand_in.shift(stretch.access, member);
    const std::int64_t size = stretch.array->element.size;
    const std::int64_t end = std::min(stretch.end + shift, static_cast<std::int64_t>(stretch.array->size));
    if (stretch.first + shift < 0 || stretch.first + shift >= end) return {};
    return {static_cast<std::size_t>((stretch.first + shift) / size),
            static_cast<std::size_t>((end + size - 1) / size)};
  }
};

class BlockFlows {
 public:
  BlockFlows(const replay::Replay& whole, const replay::Flow& graph, const LaunchSequence& launches,
             const FlowSample& sample);

  const replay::Replay& replay;
  const replay::Flow& flow;
  const LaunchSequence& sequence;

  [[nodiscard]] const std::vector<BlockFlow>& of(std::uint32_t launch) const {
    return blocks_[launch - sequence.first];
  }
  // Whether the value comes from outside the block of `into`.
  [[nodiscard]] bool is_foreign(replay::NodeId from, replay::NodeId into) const;
  [[nodiscard]] bool is_intake(replay::NodeId id) const;
  // Whether the launch's blocks may read what its other blocks write.
  [[nodiscard]] bool hands_over(std::uint32_t launch) const;

  [[nodiscard]] Stretch stretch_of(const BlockFlow& block, replay::NodeId id) const;
  // As few as cover the nodes.
  [[nodiscard]] std::vector<Stretch> stretches_of(const BlockFlow& block,
                                                  const std::vector<replay::NodeId>& nodes) const;
  // Sets the elements of `region` that the other members' counterparts of these nodes touch.
  void mark_counterparts(const BlockFlow& block, const std::vector<replay::NodeId>& nodes, unsigned region,
                         std::vector<bool>& elements) const;

 private:
  [[nodiscard]] bool is_in_array(const replay::Node& node) const {
    return region_of(node.address) - first_device_region < replay.trace().arrays.size();
  }
  void find_ends(BlockFlow& block) const;

  std::vector<std::vector<BlockFlow>> blocks_;
};

}  // namespace warpwalk::findings
