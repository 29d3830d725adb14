// Checks every block of a launch as it runs, in memory proportional to the arrays. What is certain, or worth
// a closer look, becomes a suspect, whose blocks the device then keeps. See docs/large-runs.md.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "kernels/screening/block_sorts.hpp"
#include "kernels/screening/race_search.hpp"
#include "kernels/screening/shadow_array.hpp"
#include "kernels/screening/used_bytes.hpp"
#include "kernels/screening/value_signs.hpp"

namespace warpwalk::screening {

constexpr Touch touch_of(const Site& access) {
  if (is_atomic(access)) return Touch::atomic;
  return access.kind == SiteKind::store ? Touch::store : Touch::load;
}

// Whether an atomic has added so much that its cell, if that is signed, wrapped around.
inline bool overflows(const Site& atomic, Bits old_value, Bits new_value) {
  return atomic.operation == Operation::add && is_signed_integer(atomic.scalar) &&
         sign_extend((old_value ^ new_value) & ((new_value - old_value) ^ new_value),
                     size_of(atomic.scalar)) < 0;
}

// What one run of a launch found that the next must watch from its start.
struct ScreenPlan {
  std::set<unsigned> followed;      // Regions whose loads matter, since the launch writes them.
  std::set<unsigned> searched;      // Regions with conflicts that a lock, a flag or part of a warp may order.
  UsedBytes* used_bytes = nullptr;  // If set, it is given those of every block.

  bool operator==(const ScreenPlan&) const = default;
};

// One warp's access to one scalar of each lane, in one array.
struct ShadowAccess {
  Accessor who;
  Address start = 0;  // Of the array.
  std::uint32_t size = 0;
  LaneMask lanes = 0;
  LaneMask unwritten = 0;  // Lanes whose bytes had no value when the block began, or later.
  std::array<std::uint8_t, warp_size> partners;
  LaneValues offsets;
  LaneValues values;  // Of a store.
};

// What a block has shown so far.
struct BlockReport {
  std::uint64_t behaviour = 0;
  bool has_partial_barrier = false;
  bool has_left_lockstep = false;
  std::vector<Suspect> suspects;
  std::vector<SiteTotal> totals;
  std::vector<ShadowAccess> pending;  // To global memory, which the blocks share.
  UsedBytes used_bytes;
  BlockSignature signature;
  ValueSigns signs;

  // Counts it with one that is like it, if there is any.
  void add(const Suspect& suspect);
  // The block has one suspect of each such kind.
  Suspect& note_behaviour(SuspectKind kind, const ThreadAtSite& at, std::uint64_t detail);
};

struct GlobalArray {
  Space space = Space::global;
  std::span<const std::uint8_t> written;  // As in Contents, and as it changes. Empty if all bytes are.
};

class LaunchScreen {
 public:
  // `budget` is in bytes, for global memory's shadow. `actionable` is from actionable_sites(), or null if
  // lanes that could move together do not, so that costs cannot be counted.
  LaunchScreen(const Kernel& kernel, const LaunchConfig& config, std::vector<Array> own_arrays,
               std::vector<GlobalArray> global_arrays, ScreenPlan plan, std::uint64_t budget,
               const std::vector<bool>* actionable);

  // Lanes are numbered in 32 bits.
  static bool can_screen(const LaunchConfig& config);

  // Until the first block ends, and throughout if this holds, blocks must run on the caller's thread.
  // Otherwise any may run on a thread of its own, while none of the functions that are not const is called.
  [[nodiscard]] bool searches() const { return !searches_.empty(); }

  // Takes the pending accesses.
  void catch_up(BlockReport& report);
  // In the schedule's order, so that the result does not depend on the number of threads.
  void end_block(BlockReport& report);
  // For an atomic that was made only after its block had ended.
  void note_atomic(const ThreadAtSite& at, Address address, Bits old_value, Bits new_value, Bits operand = 0);

  // If this differs from the plan that it was given, the launch must be screened again.
  [[nodiscard]] ScreenPlan next_plan() const;
  // False only if the order of plain accesses surely decided no value.
  [[nodiscard]] bool may_have_conflicts() const;
  // The block that last wrote there, if any did.
  std::optional<std::uint64_t> writer_of(Address address);
  Screening finish() &&;

 private:
  friend class BlockScreen;

  [[nodiscard]] bool follows_loads(unsigned region) const {
    return probation_ > 0 || followed_[region - first_device_region] != 0;
  }
  // Gives the lanes that found a cell which no store or atomic had touched.
  LaneMask apply(const ShadowAccess& access, ShadowArray& shadow, BlockReport& report) const;
  void add(Suspect suspect);
  void end_probation();
  void stop_searches_over_budget();

  LaunchShape shape_;
  std::vector<Array> own_arrays_;
  std::vector<GlobalArray> global_arrays_;
  ScreenPlan plan_;
  std::uint64_t budget_;
  const std::vector<bool>* actionable_;
  bool has_block_scope_;
  bool has_floats_;
  std::vector<bool> picking_;  // By site.
  // Loads of all arrays are followed for so many more accesses, and then only of those written by then.
  std::uint32_t probation_ = 1U << 14;
  std::vector<std::uint8_t> followed_;
  std::vector<std::uint8_t> stored_to_;
  std::vector<ShadowArray> shadows_;
  std::uint64_t shadow_bytes_ = 0;
  bool has_partial_barrier_ = false;
  std::deque<RaceSearch> searches_;
  BlockSorter sorter_;
  ValueSigns signs_;
  Screening result_;
};

}  // namespace warpwalk::screening
