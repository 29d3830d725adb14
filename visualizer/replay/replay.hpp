// A trace as a row of steps, in one legal order. A step is one visit to one source line by all the threads
// that are there. Wherever a function takes a step, it describes the moment just after that step.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::replay {

struct ThreadId {
  std::uint64_t block = 0;   // In the grid.
  std::uint32_t thread = 0;  // In the block.

  auto operator<=>(const ThreadId&) const = default;
};

// Some bytes of one copy of an array. Only shared and local arrays heed `owner`.
struct CellRef {
  Address address = 0;
  std::uint32_t size = 0;
  ThreadId owner;

  auto operator<=>(const CellRef&) const = default;
};

enum class StepKind : std::uint8_t {
  start,  // Opens each launch: nothing has run yet. Its place is the kernel's first line.
  line,
  barrier,
  end,  // Closes each launch: memory is as the device left it. Its place is that of the step before.
};

struct Step {
  StepKind kind = StepKind::line;
  std::uint32_t launch = 0;
  Place place;
  std::uint32_t first_tick = 0;  // Its ticks in the launch's ExecutionOrder.
  std::uint32_t end_tick = 0;

  bool operator==(const Step&) const = default;
};

// Which accesses wait for their recorded turns.
enum class RecordedOrder : std::uint8_t {
  kept,  // All that have one, so every load finds the value that it really read.
  // Atomic, volatile, acquire and release accesses. Races leave these steps alike under every schedule.
  kept_if_ordered,
  ignored,  // Lanes stay together: right for counting costs, but not an order that gives the values.
};

class MemoryHistory;
class ExecutionOrder;

// Building one takes time in proportion to the trace. After that any thread may ask about any step.
class Replay {
 public:
  // Throws InputError if the records do not fit their kernel.
  explicit Replay(std::shared_ptr<const Trace> trace, RecordedOrder turns = RecordedOrder::kept);
  explicit Replay(Trace trace);
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay();

  [[nodiscard]] const Trace& trace() const { return *trace_; }
  [[nodiscard]] const std::shared_ptr<const Trace>& shared_trace() const { return trace_; }
  [[nodiscard]] const Launch& launch(std::uint32_t launch) const { return trace_->launches.at(launch); }
  [[nodiscard]] const Kernel& kernel(std::uint32_t launch) const {
    return trace_->kernels[trace_->launches.at(launch).kernel];
  }

  // Empty only for a trace with no launch.
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] std::uint32_t start_step(std::uint32_t launch) const { return launch_starts_.at(launch); }
  [[nodiscard]] std::uint32_t end_step(std::uint32_t launch) const {
    return launch_starts_.at(launch + 1) - 1;
  }

  [[nodiscard]] bool is_recorded(std::uint32_t launch, std::uint64_t block) const;

  // Which of a warp's lanes take part in a step.
  [[nodiscard]] LaneMask lanes_in(std::uint32_t step, std::uint64_t block, std::uint32_t warp) const;

  [[nodiscard]] const MemoryHistory& memory() const { return *memory_; }

  // The finer grain, for analyses.
  [[nodiscard]] const ExecutionOrder& order(std::uint32_t launch) const;
  [[nodiscard]] std::uint32_t step_of(std::uint32_t launch, std::uint32_t tick) const;

  // Whether any plain access has a turn. If not, RecordedOrder::kept_if_ordered gives the same replay.
  [[nodiscard]] bool follows_conflicts() const;

  // The step in which `thread` finishes what it does in a step of another replay of this trace. If it does
  // nothing there, another thread stands in.
  [[nodiscard]] std::uint32_t matching_step(const Replay& other, std::uint32_t step, ThreadId thread) const;

 private:
  std::shared_ptr<const Trace> trace_;
  std::vector<ExecutionOrder> orders_;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> launch_starts_;  // One more than there are launches.
  std::unique_ptr<MemoryHistory> memory_;
};

}  // namespace warpwalk::replay
