#include "kernels/cpu/cpu_device.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"
#include "kernels/cpu/block.hpp"
#include "kernels/cpu/modelled_card.hpp"
#include "kernels/device/launch_setup.hpp"
#include "kernels/device/print_format.hpp"

namespace warpwalk {
namespace cpu {
namespace {

constexpr std::uint64_t max_resident_blocks = 4096;
constexpr std::uint64_t max_resident_bytes = std::uint64_t{1} << 30;
constexpr std::size_t blocks_that_overtake = 4;
constexpr int max_patience = 40;
// While nothing progresses, the first block gets 2^8 times the others' rounds. An endless loop then meets the
// step limit after the work of one block, not of all.
constexpr int head_start = 8;

// Runs one block at a time, and more side by side only once blocks seem to wait for each other.
class Scheduler {
 public:
  explicit Scheduler(LaunchState& launch) : launch_(launch), order_(launch.order) {
    order_.arrange(launch.lane_order);
    const std::uint64_t rows = launch.program.registers.size() + launch.decoded.constants.size();
    const std::uint64_t warp_bytes =
        (rows * sizeof(LaneValues)) + (std::uint64_t{warp_size} * launch.program.stack_bytes);
    const std::uint64_t block_bytes = (launch.config.warps_per_block() * (warp_bytes + sizeof(Warp))) +
                                      launch.program.static_shared_bytes + launch.config.shared_bytes;
    max_resident_ = std::clamp<std::uint64_t>(max_resident_bytes / block_bytes, 2, max_resident_blocks);
  }

  std::vector<RecordedBlock> run() {
    admit(order_.pauses() ? blocks_that_overtake : 1);
    for (int patience = 0; !resident_.empty() && !launch_.stopped;) {
      const Activity activity = sweep(patience);
      patience = activity.progressed || activity.paused ? 0 : std::min(patience + 1, max_patience);
      if (!activity.progressed && !activity.paused && !launch_.stopped)
        admit(activity.polled ? resident_.size() : 1);
    }
    for (const std::unique_ptr<Block>& block : resident_) block->retire(recorded_);
    std::ranges::sort(recorded_, {}, &RecordedBlock::index);
    return std::move(recorded_);
  }

 private:
  [[nodiscard]] bool has_unstarted() const { return started_ < launch_.config.grid.count(); }

  void admit(std::size_t count) {
    for (; count > 0 && has_unstarted() && resident_.size() < max_resident_; --count) {
      resident_.push_back(std::make_unique<Block>(launch_));
      resident_.back()->start(order_.block(started_++));
    }
  }

  Activity sweep(int patience) {
    Activity activity;
    for (std::unique_ptr<Block>& block : resident_) {
      const int doublings = &block == resident_.data() ? patience : std::max(patience - head_start, 0);
      while (block && !launch_.stopped) {
        activity |= block->take_turn(rounds_per_turn << doublings);
        if (!block->finished()) break;
        block->retire(recorded_);
        ++launch_.blocks_done;
        launch_.heed_caller();
        if (has_unstarted() && !launch_.stopped) {
          block->start(order_.block(started_++));
        } else {
          block.reset();
        }
      }
    }
    std::erase(resident_, nullptr);
    return activity;
  }

  LaunchState& launch_;
  Order& order_;
  std::uint64_t max_resident_ = 0;
  std::uint64_t started_ = 0;
  std::vector<std::unique_ptr<Block>> resident_;
  std::vector<RecordedBlock> recorded_;
};

class CpuDevice final : public Device {
 public:
  [[nodiscard]] DeviceInfo info() const override { return {DeviceKind::cpu, "CPU interpreter"}; }

  void allocate(Space space, const Contents& contents) override { arrays_.push_back({space, contents}); }
  void free_all() override { arrays_.clear(); }

  void renew(std::uint32_t array, std::uint64_t size) override {
    arrays_.at(array).contents = {Bytes(size, unwritten_byte), Bytes(size, 0)};
  }

  [[nodiscard]] Contents read(std::uint32_t array, std::uint64_t offset, std::uint64_t size) const override {
    const auto part = [&](const Bytes& bytes) {
      const std::uint64_t first = std::min<std::uint64_t>(offset, bytes.size());
      return Bytes(bytes.data() + first, bytes.data() + first + std::min(size, bytes.size() - first));
    };
    return {part(arrays_.at(array).contents.bytes), part(arrays_[array].contents.written)};
  }

  void write(std::uint32_t array, std::uint64_t offset, Contents contents) override {
    Contents& held = arrays_.at(array).contents;
    require(held.holds(offset, contents.bytes.size()), "a write past the end of an array");
    if (contents.bytes.size() == held.bytes.size()) {
      held = std::move(contents);
      return;
    }
    std::ranges::copy(contents.bytes, held.bytes.data() + offset);
    if (!contents.written.empty()) {
      held.written.resize(held.bytes.size(), 1);
      std::ranges::copy(contents.written, held.written.data() + offset);
    } else if (!held.written.empty()) {
      std::fill_n(held.written.data() + offset, contents.bytes.size(), 1);
    }
  }

  [[nodiscard]] std::optional<int> attribute(int which) const override { return modelled_attribute(which); }
  [[nodiscard]] std::uint64_t memory_bytes() const override { return modelled_memory_bytes(); }

  LaunchResult launch(const lower::Program& program, const LaunchConfig& config,
                      const RunOptions& options) override {
    LaunchState state{
        program, config, options, arrays_, decode(program, config), own_regions(program, config)};
    for (const DeviceArray& array : arrays_) {
      state.regions.push_back(
          {.size = array.contents.bytes.size(), .space = static_cast<lower::RegionSpace>(array.space)});
    }
    LaunchResult result{.blocks = Scheduler(state).run()};
    for (const auto& [where, fault] : state.faults) result.faults.push_back(fault);
    result.printed = std::move(state.printed);
    if (state.printed_bytes > print_budget) result.notices.emplace_back(print_budget_notice);
    result.stopped = state.stopped;
    return result;
  }

 private:
  std::vector<DeviceArray> arrays_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Device> open_cpu_device() { return std::make_unique<cpu::CpuDevice>(); }

}  // namespace warpwalk
