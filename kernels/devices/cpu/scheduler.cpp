#include "kernels/devices/cpu/scheduler.hpp"

#include <algorithm>

#include "kernels/devices/cpu/interleaving.hpp"
#include "kernels/devices/cpu/launch_state.hpp"
#include "kernels/devices/launch_setup.hpp"

namespace warpwalk::cpu {
namespace {

constexpr std::uint64_t max_resident_blocks = 4096;
constexpr std::uint64_t max_resident_bytes = std::uint64_t{1} << 30;
constexpr std::size_t blocks_that_overtake = 4;
constexpr int max_patience = 40;
constexpr std::chrono::milliseconds between_questions{100};
// While nothing progresses, the first block gets 2^8 times the others' iterations. An endless loop then meets
// the step limit after the work of one block, not of all.
constexpr int head_start = 8;

class Scheduler {
 public:
  explicit Scheduler(LaunchState& launch) : launch_(launch) {
    launch.order.arrange(launch.lane_order);
    launch.goes_on = [this] { return goes_on(); };
    const std::uint64_t rows = launch.decoded.code.register_count + launch.decoded.constants.size();
    const std::uint64_t warp_bytes =
        (rows * sizeof(Row)) + (std::uint64_t{warp_size} * launch.program.stack_bytes);
    const std::uint64_t block_bytes = (launch.config.warps_per_block() * (warp_bytes + sizeof(Warp))) +
                                      launch.program.static_shared_bytes + launch.config.shared_bytes;
    max_resident_ = std::clamp<std::uint64_t>(max_resident_bytes / block_bytes, 2, max_resident_blocks);
  }

  void run(Workers& workers) {
    if (launch_.order.pauses()) {
      admit(blocks_that_overtake);
      run_side_by_side(0);
    } else {
      run_one_by_one(workers);
      if (!resident_.empty() && !stopped()) admit(1);
      run_side_by_side(1);
    }
    if (refused_) launch_.output.stopped = true;
    for (const std::unique_ptr<Block>& block : resident_) block->retire();
    std::ranges::sort(launch_.output.blocks, {}, &RecordedBlock::index);
  }

 private:
  [[nodiscard]] bool stopped() const { return launch_.output.stopped; }
  [[nodiscard]] bool has_unstarted() const { return started_ < blocks_; }

  // Asks the caller a few times a second, and only on the caller's thread. One refusal holds for good.
  bool goes_on() {
    if (launch_.options.goes_on && !refused_ && Clock::now() >= next_question_) {
      refused_ = !launch_.options.goes_on(static_cast<double>(ended_) / static_cast<double>(blocks_));
      next_question_ = Clock::now() + between_questions;
    }
    return !refused_;
  }

  // Leaves a block resident if it needs the company of others.
  void run_one_by_one(Workers& workers) {
    auto block = std::make_unique<Block>(launch_);
    Lookahead lookahead(launch_, workers);
    while (has_unstarted() && !stopped()) {
      if (const std::uint64_t ahead = lookahead.advance(started_); ahead > 0) {
        ended_ = started_ += ahead;
        continue;
      }
      block->start(launch_.order.block(started_++));
      if (!block->run_alone()) {
        resident_.push_back(std::move(block));
        return;
      }
      block->retire();
      ++ended_;
    }
  }

  void run_side_by_side(int patience) {
    while (!resident_.empty() && !stopped()) {
      const Activity activity = sweep(patience);
      patience = activity.progressed || activity.paused ? 0 : std::min(patience + 1, max_patience);
      if (!activity.progressed && !activity.paused && !stopped())
        admit(activity.polled ? resident_.size() : 1);
    }
  }

  void admit(std::size_t count) {
    for (; count > 0 && has_unstarted() && resident_.size() < max_resident_; --count) {
      resident_.push_back(std::make_unique<Block>(launch_));
      resident_.back()->start(launch_.order.block(started_++));
    }
  }

  Activity sweep(int patience) {
    Activity activity;
    for (std::unique_ptr<Block>& block : resident_) {
      const int doublings = &block == resident_.data() ? patience : std::max(patience - head_start, 0);
      while (block && !stopped()) {
        activity |= block->run_time_slice(iterations_per_slice << doublings);
        if (!block->finished()) break;
        block->retire();
        ++ended_;
        if (has_unstarted() && !stopped()) {
          block->start(launch_.order.block(started_++));
        } else {
          block.reset();
        }
      }
    }
    std::erase(resident_, nullptr);
    return activity;
  }

  LaunchState& launch_;
  Clock::time_point next_question_ = Clock::now() + between_questions;
  bool refused_ = false;
  std::uint64_t blocks_ = launch_.config.grid.count();
  std::uint64_t max_resident_ = 0;
  std::uint64_t started_ = 0;
  std::uint64_t ended_ = 0;
  std::vector<std::unique_ptr<Block>> resident_;
};

}  // namespace

void run_blocks(LaunchState& launch, Workers& workers) {
  Scheduler(launch).run(workers);
  if (launch.screen == nullptr || launch.screen->may_have_conflicts()) record_order_of_conflicts(launch);
}

}  // namespace warpwalk::cpu
