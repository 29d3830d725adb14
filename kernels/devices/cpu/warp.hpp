// One warp of the CPU device. It always moves the lanes at its lowest instruction, so that diverged lanes
// rejoin.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "kernels/devices/cpu/launch_state.hpp"
#include "kernels/screening/block_screen.hpp"
#include "kernels/trace/value.hpp"

namespace warpwalk::cpu {

// What the warps of one block share.
struct BlockState {
  std::uint64_t index = 0;
  Dim3 position;
  Bytes shared;
  bool recording = false;
  std::unique_ptr<screening::BlockScreen> screen;
};

// Loop iterations that a warp may make in one time slice at the scheduler's least patience. One poll uses
// them all.
constexpr std::int64_t iterations_per_slice = 4096;

// Notices a wait that cycles through several cells or loops, by Brent's way of finding a cycle.
class PollCycle {
 public:
  // Takes a hash of what one loop iteration read. True once in each cycle of iterations that repeats.
  bool repeats_after(Bits reads) {
    ++since_mark_;
    const bool repeats = reads == mark_;
    if (repeats || since_mark_ >= window_) {
      mark_ = reads;
      window_ = 2 * since_mark_;
      since_mark_ = 0;
    }
    return repeats;
  }

 private:
  Bits mark_ = 0;
  std::uint64_t since_mark_ = 0;
  std::uint64_t window_ = 0;
};

class Warp {
 public:
  Warp(LaunchState& launch, BlockState& block, std::uint32_t index);

  // Starts it afresh, for the block's current index.
  void reset();

  // Wakes the lanes that ran out of iterations in the last time slice.
  void begin_time_slice(std::int64_t iterations);

  // Runs until every lane has ended, waits, or has used up the time slice.
  Activity run();

  [[nodiscard]] LaneMask live() const { return live_; }
  [[nodiscard]] bool all_at_barrier() const { return at_barrier_ == live_; }
  [[nodiscard]] std::uint32_t barrier_votes() const;
  // Widens the two to take in the sites at which its lanes wait.
  void span_barrier_sites(std::uint32_t& lowest, std::uint32_t& highest) const;
  void pass_barrier(std::uint32_t votes, std::uint32_t threads);

  Bytes take_records();

 private:
  struct Group {
    std::uint32_t at = 0;  // Into the ops.
    LaneMask lanes = 0;
  };

  [[nodiscard]] std::uint32_t thread_of(std::uint32_t lane) const { return (index_ * warp_size) + lane; }

  // warp.cpp
  void make_ready(Group group);
  void run_group(Group group);
  void run_observed(Group group, std::uint32_t next_group);
  bool step(const Op& op, Group& group);
  bool pause(const Op& op, Group& group);
  bool wait_to_converge(const Op& op, Group group);
  bool release_converged();
  void guard_overflow(const Op& op, LaneMask lanes);
  void guard_row(const Op& op, LaneMask lanes);
  bool branch(const Op& op, Group& group);
  void count_iteration(const Op& op, LaneMask lanes);
  std::uint32_t watch_loops(const Op& op, std::uint32_t lane);
  bool close_iteration(const Op& op, Group& group);
  void end_lanes(LaneMask lanes);
  void record_register(const Op& op, LaneMask lanes, Bits kept, Bits flipped = 0);
  void record(const Op& op, LaneMask lanes, LaneMask skipped,
              std::initializer_list<const LaneValues*> columns);
  void record(const Op& op, LaneMask lanes, LaneMask skipped, std::span<const Bits* const> columns);
  [[nodiscard]] LaneValues narrowed(std::uint32_t row, Bits kept) const;
  void raise(FaultKind kind, std::uint32_t site, std::uint32_t lane, Bits detail);

  // warp_specials.cpp
  void preset_for_launch(const Instruction& preset);
  void preset_for_block();
  void read_special(const Op& op, LaneMask lanes);

  // warp_memory.cpp
  struct Access;
  [[nodiscard]] const lower::Region* region_at(Address address) const;
  [[nodiscard]] Bits home_of(const lower::Region& region, Address address) const;
  Bits claim(Address address, std::uint32_t size, Use use);
  void claim_together(const Op& op, LaneMask lanes, Access& access);
  void make_room_in_transaction();
  void prefetch_after(const Op& op, Bits place);
  lower::Verdict locate(Address address, std::uint32_t lane, Access& access);
  bool locate_together(const Op& op, LaneMask lanes, Access& access);
  void locate_apart(const Op& op, LaneMask lanes, Access& access);
  void locate(const Op& op, LaneMask lanes, Access& access);
  void locate_on_stack(const Op& op, Access& access) const;
  void note_read(const Op& op, const Access& access, Address address, Bits value);
  [[nodiscard]] LaneValues addresses_of(const Op& op) const;
  void screen(const Op& op, LaneMask lanes);
  void note_ordered_record();
  void record_transfer(const Op& op, LaneMask lanes, const Access& access, const LaneValues& addresses);
  void load(const Op& op, LaneMask lanes);
  void store(const Op& op, LaneMask lanes);
  void atomic(const Op& op, LaneMask lanes);
  void print(const Op& op, LaneMask lanes);

  // warp_collectives.cpp
  void wait_at_barrier(const Op& op, Group group);
  void arrive(const Op& op, Group group);
  bool run_collective_now(const Op& op, LaneMask lanes);
  void run_ready_collectives();
  void run_collective(LaneMask lanes, bool take_part);
  [[nodiscard]] const Op& op_of(std::uint32_t lane) const { return launch_.decoded.ops[waiting_at_[lane]]; }
  [[nodiscard]] LaneMask mask_of(std::uint32_t lane) const;
  [[nodiscard]] LaneMask waiting_with(std::uint32_t lane, LaneMask among) const;

  LaunchState& launch_;
  BlockState& block_;
  std::uint32_t index_;
  std::uint32_t own_regions_;
  std::vector<Row> registers_;
  std::vector<std::pair<std::uint32_t, char>> block_presets_;  // Rows of blockIdx, each with its axis.
  Bytes stack_;
  Bytes records_;
  std::array<std::uint8_t, Transaction::line_bytes> discarded_{};  // Takes the stores that must not happen.

  LaneMask live_ = 0;
  std::vector<Group> ready_;  // The lowest is last.
  std::vector<Group> resting_;
  std::vector<Group> barred_;
  std::vector<Group> converging_;
  LaneMask at_barrier_ = 0;
  LaneMask at_collective_ = 0;
  std::array<std::uint32_t, warp_size> waiting_at_{};

  // Each lane's loop iterations, less those of the current streak: iterations that the same lanes have made
  // in a row.
  std::array<std::uint32_t, warp_size> iterations_{};
  LaneMask streak_lanes_ = 0;
  std::uint32_t streak_ = 0;
  std::uint32_t longest_streak_ = 0;            // Before a lane's loops are looked at.
  std::vector<lower::LoopWatch> loop_watches_;  // By lane, once it has made many iterations.
  bool has_garbage_ = false;

  std::int64_t iterations_left_ = 0;
  std::uint32_t pauses_left_ = 0;
  Activity activity_;
  // A hash of what this loop iteration and the last one read, and whether this one wrote.
  Bits reads_ = 0;
  Bits earlier_reads_ = 0;
  bool wrote_ = false;
  bool wrote_in_slice_ = false;
  // Only atomic and volatile reads go into the cycle: nested loops over plain data repeat without waiting.
  bool read_in_order_ = false;
  PollCycle cycle_;
};

}  // namespace warpwalk::cpu
