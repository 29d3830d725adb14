// What becomes of each element of global memory, over all blocks of a sample's launches. It is worked out
// from the last launch to the first, as a compiler finds live variables.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "visualizer/findings/block_flows.hpp"

namespace warpwalk::findings {

enum class Fate : std::uint8_t { untouched, replaced, dropped, used };

using LaunchRegion = std::pair<std::uint32_t, unsigned>;

// A write that nothing uses, by a block that is not followed, though that of its stand-in is used.
struct UnusedWrite {
  replay::NodeId counterpart = 0;
  std::uint64_t block = 0;
  Address address = 0;
};

class ElementFates {
 public:
  // `used` starts with the nodes that are used for their own sake, and gains the writes that are. What a
  // launch leaves in an array is used unless that is among the `partial` results.
  ElementFates(const BlockFlows& blocks, std::set<LaunchRegion> partial, std::vector<bool>& used);

  // False if the blocks of a sort fare in too many ways.
  [[nodiscard]] bool is_complete() const { return is_complete_; }
  // Of the values that the array began with. Empty if nothing touches it.
  [[nodiscard]] std::span<const Fate> of(unsigned region) const;
  // The elements that a launch stores to, and no later one touches.
  [[nodiscard]] std::uint64_t count_left(LaunchRegion written) const;
  // The first of the last launch that has any.
  [[nodiscard]] const std::optional<UnusedWrite>& unused_write() const { return unused_write_; }

 private:
  // The members of a block whose writes fare alike.
  struct Outcome {
    std::vector<std::size_t> members;
    std::vector<Stretch> used;
  };
  using Outcomes = std::map<std::vector<bool>, Outcome>;  // By which of the outlets are used.

  std::vector<Fate>& fates_in(unsigned region);
  void follow(std::uint32_t launch);
  Outcomes outcomes_of(const BlockFlow& block);
  std::vector<Stretch> used_intakes(const BlockFlow& block, const std::vector<bool>& outlets);
  bool raise(const BlockFlow& block, const Stretch& stretch, std::size_t member, Fate fate);
  bool mark_uses(std::uint32_t launch, const std::vector<Outcomes>& outcomes);
  void replace(const BlockFlow& block);
  void note_own_uses(const BlockFlow& block, const Outcomes& outcomes);

  const BlockFlows& blocks_;
  std::set<LaunchRegion> partial_;
  std::vector<bool>& used_;
  std::vector<bool> reached_;
  std::map<unsigned, std::vector<Fate>> fates_;
  std::map<LaunchRegion, std::uint64_t> counts_left_;
  std::set<std::pair<std::uint32_t, unsigned>> later_stores_;  // By site and region.
  std::optional<UnusedWrite> unused_write_;
  bool is_complete_ = true;
};

}  // namespace warpwalk::findings
