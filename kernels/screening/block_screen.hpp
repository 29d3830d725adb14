// The checks that need only one block: its shared and local memory, its barriers and masks, and its costs.
// It is fed the block's events as they happen, and is used again for block after block.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/screening/access_pattern.hpp"
#include "kernels/screening/launch_screen.hpp"

namespace warpwalk::screening {

// An access that no guard skipped.
struct ScreenedAccess {
  std::uint32_t warp = 0;
  std::uint32_t site = 0;
  LaneMask lanes = 0;
  const LaneValues& addresses;
  Address shift = 0;                         // Added to each.
  std::array<const LaneValues*, 4> parts{};  // What a store writes, in their low bytes.
};

class BlockScreen {
 public:
  // `turns` is the order in which a warp's lanes take effect in memory. One that runs ahead of the schedule
  // leaves the launch's screen as it is.
  BlockScreen(LaunchScreen& launch, const std::array<std::uint8_t, warp_size>& turns, bool runs_ahead);

  void start(std::uint64_t block);
  // Before it takes effect.
  void access(const ScreenedAccess& access);
  void atomic_result(std::uint32_t warp, std::uint32_t lane, std::uint32_t site, Address address,
                     Bits old_value, Bits new_value, Bits operand);
  void branch(std::uint32_t warp, std::uint32_t site, LaneMask taken, LaneMask others);
  // Some lanes go on without others that they would have rejoined, so costs can no longer be counted.
  void leave_lockstep() { report_.has_left_lockstep = true; }
  void shuffle(std::uint32_t warp, const LaneValues& sources);
  void fence(std::uint32_t warp, std::uint32_t site, LaneMask lanes);
  // It is uneven if some threads have ended, or wait at another site.
  void pass_barrier(std::uint32_t site, bool is_uneven);
  // A __syncwarp, shuffle or vote of `lanes`. `sources` are those that a shuffle reads.
  void meet_in_warp(std::uint32_t warp, std::uint32_t site, LaneMask lanes, LaneMask mask, LaneMask sources);

  // One that runs ahead holds its global accesses back.
  [[nodiscard]] std::size_t accesses_held() const { return report_.pending.size(); }
  void catch_up() { launch_.catch_up(report_); }
  // For LaunchScreen::end_block.
  BlockReport finish();

 private:
  struct SiteState {
    SiteTotal total;
    bool is_active = false;  // In `active_`.
    std::unique_ptr<AccessPattern> pattern;
  };

  struct OwnArray {
    ShadowArray shared;
    std::vector<LaneMask> local_written;  // For each warp and byte.
  };

  [[nodiscard]] ThreadAtSite thread_at(std::uint32_t warp, LaneMask lanes, std::uint32_t site) const;
  void mix_in(std::uint32_t warp, Bits value) { behaviours_[warp] = mixed(behaviours_[warp] + value); }
  SiteTotal& total_of(std::uint32_t site, unsigned region);
  void access_one_array(const ScreenedAccess& access, Address first, const AccessPattern& pattern);
  void survey(const ScreenedAccess& access, Address first, const AccessPattern& pattern);
  void count(const ScreenedAccess& access, Address first, const AccessPattern& pattern);
  void note_cost(const ThreadAtSite& at, Address address);
  void access_local(const ScreenedAccess& access, unsigned region);
  void describe(const ScreenedAccess& access, unsigned region, std::uint32_t part,
                const AccessPattern& pattern, ShadowAccess& shadowed) const;
  void note_unwritten(const ScreenedAccess& access, const Array& array, LaneMask lanes, std::uint32_t part);
  void search(const ScreenedAccess& access, unsigned region);

  LaunchScreen& launch_;
  const LaunchShape& shape_ = launch_.shape_;
  const std::array<std::uint8_t, warp_size>& turns_;
  bool runs_ahead_;
  std::vector<SiteState> sites_;
  std::vector<std::uint32_t> active_;
  std::vector<OwnArray> arrays_;
  BlockSigner signer_{sites_.size()};
  BlockReport report_;
  std::uint32_t block_ = 0;
  std::uint32_t tick_ = 0;
  std::uint32_t global_tick_ = 0;  // Of the last barrier that orders that memory.
  std::uint32_t shared_tick_ = 0;
  std::array<std::uint32_t, warp_size> warp_ticks_{};
  std::array<std::uint64_t, warp_size> behaviours_{};  // Each warp's, as in Suspect.
};

}  // namespace warpwalk::screening
