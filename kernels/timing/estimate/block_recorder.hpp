// Watches a block run on the CPU device, and writes down what a GPU would issue for it.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "kernels/devices/cpu/block_runner.hpp"
#include "kernels/timing/estimate/loop_skipper.hpp"
#include "kernels/timing/estimate/region_order.hpp"

namespace warpwalk::estimate {

// A kernel, ready to be sampled.
struct SampledKernel {
  const lower::Program& program;
  const cpu::Decoded& decoded;
  const MachineModel& model;
  const LaunchConfig& config;
  const Card& card;
};

class BlockRecorder final : public cpu::WarpObserver {
 public:
  // `counts_in_memory` is by loop. On finding another such loop, it notes that there and gives up the block.
  BlockRecorder(const SampledKernel& kernel, cpu::SparseMemory& memory, std::vector<bool>& counts_in_memory);

  // The block is given up once its work() passes `most_work`.
  void start(std::uint64_t index, SkipRule rule, std::uint64_t most_work);
  bool before(std::uint32_t warp, std::uint32_t at, LaneMask lanes, std::span<cpu::Row> registers) override;
  BlockSample finish();

  // Stands for the time that sampling and simulating this block takes.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct OpenLoop {
    LoopSkipper skipper;
    std::uint32_t stretch_start = 0;  // The step from which iterations stand for skipped ones.
  };

  struct WarpLog {
    std::uint32_t index = 0;
    std::vector<std::uint32_t> makers;     // By register: the number of the step that wrote it.
    std::vector<std::uint32_t> positions;  // By a step's number: where it went.
    std::vector<RegionStep> region;
    std::vector<OpenLoop> loops;
    std::uint32_t last_op = 0;
    bool ends_with_branch = false;

    [[nodiscard]] std::uint32_t count() const {
      return static_cast<std::uint32_t>(positions.size() + region.size());
    }
  };

  void arrive(WarpLog& log, std::uint32_t at);
  void close_iteration(WarpLog& log, std::uint32_t at, LaneMask lanes, std::span<cpu::Row> registers);
  void add_spills(WarpLog& log, std::uint32_t at, LocalWords spills);
  void add_step(WarpLog& log, std::uint32_t at, LaneMask lanes, std::span<const cpu::Row> registers);
  void add_access(WarpLog& log, RegionStep& added, LaneMask lanes, std::span<const cpu::Row> registers);
  void share_queue(const cpu::Op& atomic, Address counter, LaneMask lanes,
                   std::span<const cpu::Row> registers);
  [[nodiscard]] Space space_of(Address address) const;
  void close_region(WarpLog& log, std::size_t fixed_at_end);

  SampledKernel kernel_;
  cpu::SparseMemory& memory_;
  std::vector<bool>& counts_in_memory_;
  std::vector<std::pair<Address, std::uint32_t>> queues_;        // Counters, as this block found them.
  std::vector<std::uint32_t> loop_from_;                         // By op: the loop that starts there.
  std::unordered_map<Bits, std::vector<std::uint32_t>> orders_;  // By a hash of a region's ops.
  SkipRule rule_;
  std::uint64_t work_ = 0;
  std::uint64_t most_work_ = 0;
  std::vector<WarpLog> logs_;
  BlockSample sample_;
};

}  // namespace warpwalk::estimate
