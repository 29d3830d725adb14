// Follows garbage through the recorded threads, as a memory checker follows undefined bits. That tells which
// undefined values are used, and which faults, races and costs only follow from an earlier bug.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "visualizer/findings/race_search.hpp"
#include "visualizer/findings/taint_memory.hpp"
#include "visualizer/findings/unwritten_reads.hpp"

namespace warpwalk::findings::taint {

// Where garbage starts in a launch, besides at its faults.
struct Seeds {
  // The ticks between which a word's value depends on the schedule.
  struct RacedSpan {
    std::uint32_t first = no_index;
    std::uint32_t last = 0;
    bool is_overwritten = false;  // Writes race with each other, so what they leave does too.
  };

  void add_race(const TracedLaunch& traced, const Race& race);
  void add_absent_lanes(const TracedLaunch& traced);

  std::vector<UnwrittenRead> reads;
  std::set<std::uint32_t>
      shuffling_blocks;  // Among the recorded: those that may shuffle from an absent lane.
  WordMap<RacedSpan> raced_words;
  std::set<unsigned> raced_regions;  // These three are those that have a finding.
  std::set<Place> overflows;
  std::set<Place> atomic_overflows;
};

// What garbage did in a launch.
struct Effects {
  struct Steering {
    LaneMask lanes = 0;
    Id taint = clean;
  };

  // The garbage that decided where these lanes access at the site, how they branch, or that they come to it.
  [[nodiscard]] Id steering(std::uint32_t site, std::uint32_t warp, LaneMask lanes) const;

  std::map<std::pair<std::uint32_t, std::uint32_t>, Steering> steered;  // By site and warp.
  std::vector<Fault> faults;               // The launch's, less those that garbage caused.
  std::map<Place, bool> atomic_overflows;  // Whether any there is the kernel's own doing.
  bool complete = true;                    // False if the budget ran out.
};

// What lasts from one launch to the next.
struct Tracker {
  // In the maps below one region stands for all shared and local arrays, and one for any array at all.
  static constexpr unsigned any_region = 0;
  static constexpr unsigned scratch_region = first_launch_region;

  // Call it for each launch in turn.
  Effects follow(const TracedLaunch& traced, Seeds& seeds, std::uint64_t budget);

  // Whether garbage that has a finding may have kept threads from reading, or writing, some of the array.
  [[nodiscard]] bool may_miss(const std::map<unsigned, Id>& missed, unsigned region) const;

  Graph graph;
  Memory global;
  // By region: the garbage that may have kept threads from reading or writing it.
  std::map<unsigned, Id> missed_reads;
  std::map<unsigned, Id> missed_writes;
  std::set<unsigned> misfed;  // The regions that are raced on, or that a stand-in reaches.
};

}  // namespace warpwalk::findings::taint
