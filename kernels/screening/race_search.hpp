// Looks for pairs of accesses to one byte that no barrier or atomic orders. It is fed a launch's events in
// any order in which they could have happened.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "kernels/screening/happens_before.hpp"
#include "kernels/trace/word_map.hpp"

namespace warpwalk::screening {

struct Race {
  ThreadEvent earlier;  // In the order fed, which is one of many.
  ThreadEvent later;
  Address address = 0;  // Of the later access.
  Address word = 0;
  ByteMask bytes = 0;       // Of that word, which both touch.
  bool same_value = false;  // Both are plain writes, and agree on those bytes.
  std::uint32_t earlier_site = 0;
  std::uint32_t later_site = 0;
};

// Of global or shared memory.
struct ScalarAccess {
  ThreadEvent event;
  std::uint32_t site = 0;
  Address address = 0;
  Bits bits = 0;  // What a store writes.
};

// Reports at least one race for every byte that has any, and nothing that is no race.
class RaceSearch {
 public:
  RaceSearch(const LaunchShape& shape, Acquiring acquiring, std::uint64_t budget,
             std::function<void(const Race&)> report);
  RaceSearch(const RaceSearch&) = delete;
  RaceSearch& operator=(const RaceSearch&) = delete;
  ~RaceSearch();

  // As in HappensBefore.
  void pass_block_barrier(std::uint32_t tick, std::uint32_t block, const Site& site);
  void meet_in_warp(std::uint32_t tick, std::uint32_t warp, LaneMask mask);
  void leave_warp_barrier(std::uint32_t lane);
  void fence(ThreadEvent event, const Site& site);
  void end_block(std::uint32_t block);

  // For every access that may be a flag, a lock or a ticket, before it is judged.
  void pass_on(const ScalarAccess& access);
  // For every access to an array in which races are wanted.
  void judge(const ScalarAccess& access);

  // In memory or in steps. Once it is, feed it no more.
  [[nodiscard]] bool is_over_budget() const;

 private:
  class Histories;

  const LaunchShape& shape_;
  std::uint64_t budget_;
  // For global memory, and for shared memory if some barrier or fence tells the two apart.
  std::vector<HappensBefore> orders_;
  std::unique_ptr<Histories> histories_;
};

}  // namespace warpwalk::screening
