// Runs the next blocks of a launch on several threads at once, and keeps only what running them one after
// another would have done. Timing decides how much is tried, but never the result.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "kernels/devices/cpu/block.hpp"
#include "kernels/devices/thread_pool.hpp"

namespace warpwalk::cpu {

using Clock = std::chrono::steady_clock;

// What looking ahead keeps from launch to launch.
struct Workers {
  devices::ThreadPool pool;
  Clock::duration grain;  // A thread takes blocks worth about so long at a time.
  std::deque<Transaction> transactions;
};

class Lookahead {
 public:
  Lookahead(LaunchState& launch, Workers& workers) : launch_(launch), workers_(workers) {}

  // The first `done` blocks of the schedule have ended, and no other has begun. Runs some of the next, if
  // that seems to pay, and returns how many.
  std::uint64_t advance(std::uint64_t done);

 private:
  // Consecutive blocks that one thread runs.
  struct Batch {
    Transaction& transaction;
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    LaunchOutput output;
    Clock::duration time{};
  };
  struct ThreadState {
    explicit ThreadState(const LaunchState& original);

    LaunchState launch;
    Block block{launch, true};
  };

  std::size_t plan(std::uint64_t done);
  void work(std::uint32_t thread, std::size_t batches);
  void run(Batch& batch, ThreadState& state) const;
  [[nodiscard]] bool fits_budgets(const LaunchOutput& output) const;
  void commit(Batch& batch);
  void rest(std::uint64_t done, std::uint64_t blocks);

  LaunchState& launch_;
  Workers& workers_;
  std::vector<std::unique_ptr<ThreadState>> thread_states_;  // By thread.
  std::vector<Batch> batches_;
  std::atomic<std::size_t> next_batch_ = 0;
  std::atomic<std::size_t> viable_batches_ = 0;  // Those from here on cannot be kept.

  Clock::duration block_time_{};
  // Blocks run in order, and are timed, from the first of these to the second.
  std::uint64_t rests_from_ = 0;
  std::uint64_t rests_until_ = 1;
  Clock::time_point rest_began_ = Clock::now();
  std::uint64_t setbacks_ = 0;
};

}  // namespace warpwalk::cpu
