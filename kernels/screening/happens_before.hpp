// Which of a launch's events CUDA's rules put before which. docs/findings.md states the rules.
// It is fed the events in order, and answers for the one at hand.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "kernels/screening/clocks.hpp"
#include "kernels/screening/launch_shape.hpp"

namespace warpwalk::screening {

// Whether a relaxed read-modify-write acquires by itself, as CUDA's own samples assume, or needs a fence
// after it.
enum class Acquiring : std::uint8_t { needs_fence, by_any_update };

// Volatile accesses are not.
constexpr bool is_atomic(const Site& access) { return access.ordering >= Ordering::relaxed; }

// Whether a barrier or fence orders accesses to this memory. Only OpenCL's may not.
constexpr bool orders(const Site& site, Space space) {
  return site.fences == Fences::all ||
         site.fences == (space == Space::shared ? Fences::shared : Fences::global);
}

// Whether anything in the kernel can order threads of different blocks.
bool can_release(const Kernel& kernel);

// A budget in bytes also bounds the time: a step of searching counts as this many. That gives seconds a
// gigabyte.
constexpr std::uint64_t bytes_per_step = 16;

class HappensBefore {
 public:
  // It answers for accesses to `space`, and to any other that the kernel's barriers and fences treat alike.
  HappensBefore(const LaunchShape& shape, Space space, Acquiring acquiring, std::uint64_t budget);

  // Once for the whole block.
  void pass_block_barrier(std::uint32_t tick, std::uint32_t block, const Site& site);
  // Once for all the lanes of a __syncwarp, and then the second for each that goes on from it.
  void meet_in_warp(std::uint32_t tick, std::uint32_t warp, LaneMask mask);
  void leave_warp_barrier(std::uint32_t lane);
  void fence(ThreadEvent event, const Site& site);
  // Frees what only the block's own threads need.
  void end_block(std::uint32_t block);
  // For an atomic access, before it is judged. `owner` is that of its array's copy.
  void exchange(ThreadEvent event, const Site& site, Address address, std::uint32_t owner);

  // For a volatile store: later atomics read that, and not what was released before it.
  void overwrite(Address address, std::uint32_t owner) { channels_.erase({address, owner}); }

  // Whether `earlier` comes before what `lane` does now.
  [[nodiscard]] bool precedes(ThreadEvent earlier, std::uint32_t lane) const;

  // Whether it comes before the last barrier of the lane's block, and so before all that the block has yet to
  // do.
  [[nodiscard]] bool precedes_block(ThreadEvent earlier, std::uint32_t lane) const;

  // The tick at which the lane's block last passed a barrier.
  [[nodiscard]] std::uint32_t barrier_tick(std::uint32_t lane) const {
    return blocks_[shape_.block_of(lane)].tick;
  }

  [[nodiscard]] std::uint64_t bytes() const;

  // Once it is, its answers are of no use.
  [[nodiscard]] bool is_over_budget() const;

 private:
  // What a thread knew at a fence. It becomes a clock only if an atomic publishes it.
  struct Past {
    Clock clock = zero_clock;
    std::uint32_t block_tick = 0;
    std::uint32_t warp_tick = 0;
    std::uint32_t own_tick = 0;
  };
  // The first of each pair is for the thread's own block, the second for the whole device.
  struct Thread {
    Clock known = zero_clock;
    Clock pooled = zero_clock;  // At its latest warp barrier; known once it passes, so never if it has ended.
    std::array<Clock, 2> seen{};  // Through atomics; known after the next fence.
    std::array<Past, 2> fenced{};
  };
  struct Warp {
    std::uint32_t tick = 0;       // Of its last barrier for all lanes.
    std::vector<Thread> threads;  // Empty until one knows something.
  };
  struct Block {
    std::uint32_t tick = 0;    // Of its last barrier.
    Clock known = zero_clock;  // To all its threads since then.
  };
  // What has been released at an address.
  struct Channel {
    Clock to_device = zero_clock;
    std::unordered_map<std::uint32_t, Clock> to_block;
  };

  Thread& thread(std::uint32_t lane);
  [[nodiscard]] bool holds(Clock clock, ThreadEvent event) const;
  [[nodiscard]] Past past_of(ThreadEvent event);
  Clock with_past(Clock clock, const Past& past, std::uint32_t lane);
  std::span<Warp> warps_of(std::uint32_t block);

  const LaunchShape& shape_;
  Space space_;
  Acquiring acquiring_;
  std::uint64_t budget_;
  bool can_release_ = can_release(shape_.kernel);
  std::size_t first_reach_;  // Of the pairs. With no block scope in the kernel, the first would add nothing.
  Clocks clocks_;
  std::vector<Block> blocks_;
  std::vector<Warp> warps_;
  std::uint64_t thread_count_ = 0;
  std::map<std::pair<Address, std::uint32_t>, Channel> channels_;
};

}  // namespace warpwalk::screening
