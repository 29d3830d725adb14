// What was learnt of every block of a launch as it ran, whether or not the trace keeps its records.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/trace/address.hpp"

namespace warpwalk::inline trace {

struct Cost {
  std::uint64_t actual = 0;
  std::uint64_t ideal = 0;  // For the same bytes, laid out as well as can be.

  Cost& operator+=(const Cost& other) {
    actual += other.actual;
    ideal += other.ideal;
    return *this;
  }
  bool operator==(const Cost&) const = default;
};

// Sums over every visit of a warp to one branch, or to one access in one shared or global array.
struct SiteTotal {
  std::uint32_t site = 0;
  std::uint32_t region = 0;  // 0 for a branch.
  Cost cost;                 // Passes, sectors, or the paths taken.
  Cost turns;                // Of an atomic.
  // The visits that cost too much, and those with contended atomics.
  std::uint64_t excessive = 0;
  std::uint64_t contended = 0;
  // The bytes between which it stays.
  std::uint64_t first = ~std::uint64_t{0};
  std::uint64_t end = 0;

  SiteTotal& operator+=(const SiteTotal& other);
  bool operator==(const SiteTotal&) const = default;
};

// Adds to the entry for the same site and region. The totals rise by those two.
void add_total(std::vector<SiteTotal>& totals, const SiteTotal& more);

enum class SuspectKind : std::uint8_t {
  // These are certain.
  race,
  same_value_race,
  unfenced,  // No race if a read-modify-write acquires by itself.
  // Whether these are bugs depends on what the block goes on to do.
  unwritten_read,
  uneven_barrier,  // Some threads had ended, or waited at another barrier.
  absent_lane,     // A warp operation names a lane that takes no part.
  // And these on an array's type, and on whether anything can be done.
  atomic_overflow,
  cost,
};

constexpr bool is_race(SuspectKind kind) { return kind <= SuspectKind::unfenced; }

struct ThreadAtSite {
  std::uint64_t block = 0;
  std::uint32_t thread = 0;
  std::uint32_t site = 0;

  bool operator==(const ThreadAtSite&) const = default;
};

// A reason to keep a block's records and look closer. It stands for all that are like it.
struct Suspect {
  SuspectKind kind = SuspectKind::race;
  ThreadAtSite at;
  ThreadAtSite other;  // The earlier half of a race; otherwise the same as `at`.
  Address address = 0;
  std::uint64_t count = 1;
  // If its kind depends on them, a hash of the branches, shuffles and shared and local indexes of its block.
  std::uint64_t behaviour = 0;
  std::vector<Address> unwritten;  // Where the block read global memory that nothing had written. Sorted.

  // Whether looking at one tells all about the other.
  [[nodiscard]] bool is_like(const Suspect& suspect) const;
  bool operator==(const Suspect&) const = default;
};

// The accesses of one site to one global array.
struct SortAccess {
  std::uint32_t site = 0;
  std::uint32_t region = 0;
  std::vector<std::uint64_t> firsts;  // The lowest byte, for each block of the sort.

  bool operator==(const SortAccess&) const = default;
};

// Blocks that do the same, but for where each site's accesses to global memory start and which values they
// pick. They have the same data flow, so the records of one tell that of all.
struct BlockSort {
  std::vector<std::uint64_t> blocks;  // Rising.
  std::vector<SortAccess> accesses;   // By site and region.

  bool operator==(const BlockSort&) const = default;
};

// Atomic additions that left a floating-point sum as it was.
struct StalledSum {
  ThreadAtSite at;  // The lowest thread that made one.
  Address address = 0;
  std::uint64_t sum = 0;  // Its bits.
  std::uint64_t count = 0;
  double lost = 0;

  bool operator==(const StalledSum&) const = default;
};

// What the checks of docs/data-flow.md need to know of the blocks that are not kept.
struct Survey {
  std::vector<BlockSort> sorts;  // By their first blocks. Empty if there are too many.
  // The first block to write a NaN at each site, and the first to write an infinity.
  std::vector<std::uint64_t> not_finite_blocks;
  std::vector<StalledSum> stalls;  // The first at each site that loses enough to matter.

  bool operator==(const Survey&) const = default;
};

struct Screening {
  std::vector<SiteTotal> totals;
  std::vector<Suspect> suspects;        // By kind.
  std::vector<SuspectKind> incomplete;  // A limit kept out some of these. `race` stands for all three.
  // Of the runs of the same kernel that a program's trace leaves out.
  std::vector<SiteTotal> left_out_totals;
  std::optional<Survey> survey;

  [[nodiscard]] bool has_all(SuspectKind kind) const;
  void give_up(SuspectKind kind);
  // Takes over from a launch that is left out, and whose suspects are all like ones that are kept.
  void stand_for(const std::optional<Screening>& left_out, bool is_of_same_kernel);
  // Whether no block at all has one.
  [[nodiscard]] bool rules_out(SuspectKind kind) const;
  bool operator==(const Screening&) const = default;
};

}  // namespace warpwalk::inline trace
