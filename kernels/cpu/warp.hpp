// One warp of the CPU device. It always moves the lanes at its lowest instruction, so that parted lanes
// rejoin.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "kernels/cpu/launch_state.hpp"
#include "kernels/cpu/poll_cycle.hpp"

namespace warpwalk::cpu {

// What the warps of one block share.
struct BlockState {
  std::uint64_t index = 0;
  Bytes shared;
  bool recording = false;
};

// Loop rounds that a warp may make in one turn at the scheduler's least patience. One poll uses them all.
constexpr std::int64_t rounds_per_turn = 4096;

class Warp {
 public:
  Warp(LaunchState& launch, BlockState& block, std::uint32_t index);

  // Starts it afresh, for the block's current index.
  void reset();

  // Wakes the lanes that ran out of rounds in the last turn.
  void begin_turn(std::int64_t rounds);

  // Runs until every lane has ended, waits, or has used up the turn.
  Activity run();

  [[nodiscard]] LaneMask live() const { return live_; }
  [[nodiscard]] bool all_at_barrier() const { return at_barrier_ == live_; }
  [[nodiscard]] std::uint32_t barrier_votes() const;
  void pass_barrier(std::uint32_t votes, std::uint32_t threads);

  Bytes take_records() { return std::exchange(records_, {}); }

 private:
  struct Group {
    std::uint32_t site = 0;
    LaneMask lanes = 0;
  };

  // warp.cpp
  void make_ready(Group group);
  void run_group(Group group);
  bool step(const Op& op, Group& group);
  bool pause(const Op& op, Group& group);
  void compute_signed(const Op& op, Group group);
  void branch(const Op& op, Group group);
  void close_round(const Op& op, Group group);
  void end_lanes(LaneMask lanes);
  void read_special(const Op& op, LaneMask lanes);
  void record(Group group, LaneMask skipped, std::initializer_list<const LaneValues*> columns);
  void record(Group group, LaneMask skipped, std::span<const Bits* const> columns);
  [[nodiscard]] LaneValues narrowed(std::uint32_t row, lower::Type type) const;
  void raise(FaultKind kind, std::uint32_t site, std::uint32_t lane, Bits detail);

  // warp_memory.cpp
  struct Cell {
    std::uint8_t* bytes = nullptr;
    std::uint8_t* written = nullptr;
    Space space = Space::global;
  };
  struct Access;
  lower::Verdict locate(Address address, std::uint32_t lane, std::uint32_t size, lower::AccessKind kind,
                        Cell& cell);
  template <typename Move>
  void for_each_cell(const Op& op, Group group, Access& access, Move move);
  template <typename Word>
  void transfer(const Op& op, Group group);
  void note_read(const Access& access, const LaneValues& values, LaneMask lanes);
  void load_or_store(const Op& op, Group group);
  void access_stack(const Op& op, LaneMask lanes);
  void atomic(const Op& op, Group group);
  void print(const Op& op, Group group);

  // warp_meeting.cpp
  void arrive(const Op& op, Group group);
  void hold_meetings();
  void meet(LaneMask lanes, bool take_part);
  [[nodiscard]] const Op& op_of(std::uint32_t lane) const { return launch_.decoded.ops[waiting_site_[lane]]; }
  [[nodiscard]] LaneMask mask_of(std::uint32_t lane) const;
  [[nodiscard]] LaneMask waiting_with(std::uint32_t lane, LaneMask among) const;

  LaunchState& launch_;
  BlockState& block_;
  std::uint32_t index_;
  std::vector<LaneValues> registers_;
  Bytes stack_;
  Bytes records_;

  LaneMask live_ = 0;
  std::vector<Group> ready_;  // By falling site.
  std::vector<Group> resting_;
  LaneMask at_barrier_ = 0;
  LaneMask at_meeting_ = 0;
  std::array<std::uint32_t, warp_size> waiting_site_{};
  std::array<std::uint32_t, warp_size> rounds_{};

  std::int64_t rounds_left_ = 0;
  std::uint32_t pauses_left_ = 0;
  Activity activity_;
  // A hash of what this loop round and the last one read, and whether this one wrote.
  Bits reads_ = 0;
  Bits earlier_reads_ = 0;
  bool wrote_ = false;
  bool wrote_in_turn_ = false;
  // Only atomic and volatile reads go into the cycle: nested loops over plain data repeat without waiting.
  bool read_in_order_ = false;
  PollCycle cycle_;
};

}  // namespace warpwalk::cpu
