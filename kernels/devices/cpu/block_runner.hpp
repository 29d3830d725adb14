// Runs chosen blocks of a launch, each by itself and with no records, for the estimate.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/devices/cpu/block.hpp"
#include "kernels/devices/cpu/sparse_memory.hpp"

namespace warpwalk::cpu {

class WarpObserver {
 public:
  WarpObserver() = default;
  WarpObserver(const WarpObserver&) = delete;
  WarpObserver& operator=(const WarpObserver&) = delete;
  virtual ~WarpObserver() = default;

  // The lanes are about to run that op. It may change their registers. False gives up the block.
  virtual bool before(std::uint32_t warp, std::uint32_t op, LaneMask lanes, std::span<Row> registers) = 0;
};

enum class BlockEnd : std::uint8_t { finished, given_up, waits_for_others };

// It keeps references to all that it is given.
class BlockRunner {
 public:
  BlockRunner(const lower::Program& program, const Decoded& decoded, const LaunchConfig& config,
              SparseMemory& memory, WarpObserver& observer);

  BlockEnd run(std::uint64_t index);

  // Whether a guard has skipped an access.
  [[nodiscard]] bool met_fault() const;

 private:
  devices::RunOptions options_{.step_limit = lower::max_step_limit};
  std::vector<DeviceArray> arrays_;
  UndoLog undo_{arrays_};
  LaunchState state_;
  std::unique_ptr<Block> block_;
};

}  // namespace warpwalk::cpu
