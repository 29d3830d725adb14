// Screens one block from its records. A GPU may run a warp's lanes apart and in any order, so they are first
// regrouped as the CPU device runs them: those at the earliest site go first, and together.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/screening/block_screen.hpp"

namespace warpwalk::screening {

// Whether the screening needs the records of the site.
bool is_screened(const Site& site);

// For each site, where a thread that is about to run it next leaves such a record or closes a loop. no_index
// if it does neither.
std::vector<std::uint32_t> next_stops(const Kernel& kernel);

class RecordScreen {
 public:
  // While `launch` searches, records take effect at once and in the order given. Otherwise they may wait for
  // other lanes', and the launch's screen is left as it is, so that blocks can be fed on several threads.
  RecordScreen(LaunchScreen& launch, const LaunchShape& shape, const std::vector<std::uint32_t>& stops);

  void start(std::uint64_t block);
  // Takes a record of the warp with that number. All that lanes recorded up to and at a barrier or a warp
  // operation must come before what follows it. Of a load, only the address is read.
  void take(std::uint32_t number, const Record& record);

  [[nodiscard]] bool has_ended() const { return living_ == 0; }
  [[nodiscard]] BlockScreen& screen() { return screen_; }

 private:
  struct Group {
    std::uint32_t at = 0;
    LaneMask lanes = 0;
  };

  struct HeldRecord {
    std::uint32_t site = 0;
    LaneMask lanes = 0;
    LaneMask skipped = 0;
    std::vector<LaneValues> columns;
  };

  struct Warp {
    LaneMask live = 0;
    std::vector<Group> ready;  // Rising by site.
    std::vector<Group> at_barrier;
    LaneMask at_collective = 0;
    // For those lanes.
    std::array<std::uint32_t, warp_size> sites{};
    std::array<LaneMask, warp_size> masks{};
    std::array<std::uint8_t, warp_size> sources{};
    std::vector<HeldRecord> held;
    LaneMask held_lanes = 0;
  };

  void release(std::uint32_t number, Group group);
  void pass(std::uint32_t number, const Record& record);
  void access(std::uint32_t number, const Record& record);
  void wait_at_collective(Warp& warp, const Record& record);
  void pass_collectives(std::uint32_t number);
  void pass_barrier();
  void move(Warp& warp, std::uint32_t site, LaneMask lanes);
  void close_loops(Warp& warp);

  const LaunchShape& shape_;
  const std::vector<Site>& sites_ = shape_.kernel.sites;
  const std::vector<std::uint32_t>& stops_;
  bool regroups_;
  BlockScreen screen_;
  std::vector<Warp> warps_;
  std::uint32_t living_ = 0;  // Threads.
  std::uint32_t at_barrier_ = 0;
};

}  // namespace warpwalk::screening
