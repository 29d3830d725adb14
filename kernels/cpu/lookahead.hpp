// Runs the next blocks of a launch on several threads at once, and keeps only what running them one after
// another would have done. Timing decides how much is tried, but never the result.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "kernels/cpu/block.hpp"
#include "kernels/cpu/crew.hpp"
#include "kernels/cpu/pulse.hpp"

namespace warpwalk::cpu {

// What looking ahead keeps from launch to launch.
struct Team {
  Crew crew;
  Clock::duration grain;  // A thread takes blocks worth about so long at a time.
  std::deque<Draft> drafts;
};

class Lookahead {
 public:
  Lookahead(LaunchState& launch, Team& team) : launch_(launch), team_(team) {}

  // The first `done` blocks of the schedule have ended, and no other has begun. Runs some of the next, if
  // that seems to pay, and returns how many.
  std::uint64_t advance(std::uint64_t done);

 private:
  // Consecutive blocks that one thread runs.
  struct Stint {
    Draft& draft;
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    Yield yield;
    Clock::duration time{};
  };
  struct Worker {
    explicit Worker(const LaunchState& original);

    LaunchState launch;
    Block block{launch};
  };

  std::size_t plan(std::uint64_t done);
  void work(std::uint32_t thread, std::size_t stints);
  void run(Stint& stint, Worker& worker) const;
  [[nodiscard]] bool fits_budgets(const Yield& yield) const;
  void commit(Stint& stint);
  void rest(std::uint64_t done, std::uint64_t blocks);

  LaunchState& launch_;
  Team& team_;
  std::vector<std::unique_ptr<Worker>> workers_;  // By thread.
  std::vector<Stint> stints_;
  std::atomic<std::size_t> next_stint_ = 0;
  std::atomic<std::size_t> hopeful_stints_ = 0;  // Those from here on cannot be kept.

  Clock::duration block_time_{};
  // Blocks run in order, and are timed, from the first of these to the second.
  std::uint64_t rests_from_ = 0;
  std::uint64_t rests_until_ = 1;
  Clock::time_point rest_began_ = Clock::now();
  std::uint64_t setbacks_ = 0;
};

}  // namespace warpwalk::cpu
