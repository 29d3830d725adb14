// The rules of "Races" in docs/findings.md, applied to the letter: a graph of each thread's records, its
// transitive closure, and every pair of accesses. It shares nothing with the race finder or the replay.
#pragma once

#include <cstdint>
#include <set>
#include <utility>

#include "kernels/trace/trace.hpp"

namespace warpwalk::tests {

// Each can be left out, to learn whether a program depends on it.
enum class Rule : std::uint8_t {
  none,
  block_barrier,
  ended_before_block_barrier,
  warp_barrier,
  ended_before_warp_barrier,
  release_order,
  release_fence,
  acquire_order,
  acquire_fence,
  later_updates,
  scope_of_order,
  scope_of_conflict,
  observed_write,
  updates_acquire,
  guess,
  flags_of_barrier,
  flags_of_fence,
  count
};

struct RecordId {
  std::uint64_t block = 0;
  std::uint32_t thread = 0;
  std::uint32_t number = 0;  // Among all the records of that thread.

  auto operator<=>(const RecordId&) const = default;
};

using ByteId = std::pair<Address, std::uint64_t>;  // With the block, if it is shared.

struct AllRaces {
  std::set<ByteId> bytes;
  std::set<std::pair<RecordId, RecordId>> pairs;  // The lesser first.
};

// Of the trace's first launch, which must have run to its end.
AllRaces brute_force_races(const Trace& trace, bool updates_acquire, Rule left_out = Rule::none);

}  // namespace warpwalk::tests
