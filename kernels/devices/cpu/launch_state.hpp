// What the blocks of one launch share on the CPU device.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "kernels/devices/cpu/op.hpp"
#include "kernels/devices/cpu/schedule_order.hpp"
#include "kernels/devices/cpu/transaction.hpp"
#include "kernels/devices/device.hpp"
#include "kernels/screening/launch_screen.hpp"

namespace warpwalk::cpu {

class SparseMemory;
class WarpObserver;

// What running blocks has produced, apart from the contents of memory.
struct LaunchOutput {
  std::vector<RecordedBlock> blocks;
  std::map<std::pair<std::uint32_t, FaultKind>, Fault> faults;
  std::vector<Printed> printed;
  std::uint64_t printed_bytes = 0;
  std::uint64_t recorded_bytes = 0;
  Bits next_order = 0;
  bool stopped = false;

  // Only beside a transaction: the records of ordered accesses, whose numbers count from the transaction's
  // start.
  struct OrderedRecord {
    std::size_t block = 0;  // Into `blocks`.
    std::uint32_t warp = 0;
    std::size_t position = 0;

    auto operator<=>(const OrderedRecord&) const = default;
  };
  std::vector<OrderedRecord> ordered_records;
  std::vector<screening::BlockReport> reports;  // Likewise: those of its blocks.
  std::size_t accesses_held = 0;                // In those.

  // Records of accesses that one warp made with no other warp's between them.
  struct AccessRun {
    std::uint64_t block = 0;  // In the grid.
    std::uint32_t warp = 0;
    std::uint32_t records = 0;
  };
  std::vector<AccessRun> access_runs;

  void count_access_record(std::uint64_t block, std::uint32_t warp) {
    if (access_runs.empty() || access_runs.back().block != block || access_runs.back().warp != warp)
      access_runs.push_back({block, warp});
    ++access_runs.back().records;
  }

  void add(const Fault& more) {
    Fault& fault = faults[{more.site, more.kind}];
    const std::uint64_t count = fault.count + more.count;
    if (fault.count == 0 || std::pair{more.block, more.thread} < std::pair{fault.block, fault.thread})
      fault = more;
    fault.count = count;
  }
};

// A thread that runs ahead has a copy of its own.
struct LaunchState {
  const lower::Program& program;
  const LaunchConfig& config;
  const devices::RunOptions& options;
  const Decoded& decoded;
  std::vector<DeviceArray>& arrays;
  Bytes arguments;
  std::vector<lower::Region> regions;
  UndoLog& undo;
  screening::LaunchScreen* screen;
  std::span<const std::uint64_t> wanted_blocks;  // Recorded whatever else is. Sorted.
  ScheduleOrder order{options.schedule, config.grid.count()};
  std::array<std::uint8_t, warp_size> lane_order{};  // In which lanes take turns at memory.

  // By array: whether the launch has stored to it. A transaction need not follow the others.
  std::vector<std::uint8_t> changed = std::vector<std::uint8_t>(arrays.size());
  // Set when running ahead. Stopping then only gives up the transaction.
  Transaction* transaction = nullptr;
  LaunchOutput output;
  Bits clock = 0;
  // By op: where in global memory it last went.
  std::vector<Bits> last_places = std::vector<Bits>(decoded.ops.size());

  // Set when blocks are sampled. `arrays` then hold nothing.
  SparseMemory* sparse = nullptr;
  WarpObserver* observer = nullptr;

  std::function<bool()> goes_on;
  std::uint32_t polls = 0;

  // Called for each block and loop iteration.
  void poll_for_cancel() {
    constexpr std::uint32_t polls_per_question = 256;
    if (++polls % polls_per_question == 0 && !goes_on()) output.stopped = true;
  }

  // The last eighth of the budget is kept for the two ends of the grid, where ragged tails are, and most of
  // it for any blocks that are wanted.
  [[nodiscard]] bool has_room_past(std::uint64_t bytes) const {
    return bytes < options.record_budget - (options.record_budget / 8 * (wanted_blocks.empty() ? 1 : 7));
  }
};

// What a stretch of running showed, for the scheduler to tell work from waiting.
struct Activity {
  bool progressed = false;  // A thread ended, or changed memory and then stopped to wait.
  bool polled = false;      // A loop read the same thing twice running and changed nothing.
  bool paused = false;      // The schedule held back lanes that could have gone on.
  bool listened = false;    // An atomic or volatile access read global memory.

  Activity& operator|=(const Activity& other) {
    progressed = progressed || other.progressed;
    polled = polled || other.polled;
    paused = paused || other.paused;
    listened = listened || other.listened;
    return *this;
  }
};

}  // namespace warpwalk::cpu
