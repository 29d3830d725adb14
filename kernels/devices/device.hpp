// The one interface to the GPU and the CPU device. Commands run in the order issued.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::lower {
struct Program;
}

namespace warpwalk::screening {
struct UsedBytes;
}

namespace warpwalk::devices {

// The CPU device's order of blocks, warps and lanes. A GPU chooses its own.
struct Schedule {
  // A serial schedule runs one thread at a time, as far as it can go. The others keep a warp's lanes
  // together.
  enum class Kind : std::uint8_t { forward, reverse, seeded, serial, serial_reverse };
  Kind kind = Kind::forward;
  std::uint64_t seed = 0;

  [[nodiscard]] bool is_serial() const { return kind == Kind::serial || kind == Kind::serial_reverse; }

  bool operator==(const Schedule&) const = default;
};

// As --schedule takes it.
inline std::string to_string(const Schedule& schedule) {
  switch (schedule.kind) {
    case Schedule::Kind::forward: return "forward";
    case Schedule::Kind::reverse: return "reverse";
    case Schedule::Kind::serial: return "serial";
    case Schedule::Kind::serial_reverse: return "serial-reverse";
    default: return std::to_string(schedule.seed);
  }
}

// Every schedule, with those first that are likeliest to make a race go wrong. The serial ones put each
// thread wholly before or after the others, and seed 3 holds lanes back most often, which loses updates.
inline Schedule nth_schedule(std::uint64_t n) {
  using enum Schedule::Kind;
  constexpr std::array<Schedule, 7> first{
      {{serial}, {seeded, 3}, {serial_reverse}, {seeded, 2}, {seeded, 1}, {forward}, {reverse}}};
  return n < first.size() ? first.at(n) : Schedule{seeded, n - 3};
}

enum class DeviceChoice : std::uint8_t { automatic, gpu, cpu };

struct RunOptions {
  Schedule schedule;
  // Loop iterations that one thread may make. 0 takes 2^22, divided by the number of warps in a block.
  std::uint32_t step_limit = 0;
  // For the records of all launches together.
  std::uint64_t record_budget = std::uint64_t{256} << 20;
  // At most so many blocks are recorded, and the last.
  std::uint64_t most_recorded_blocks = std::numeric_limits<std::uint64_t>::max();
  // If set, a long launch calls it now and then, on the caller's thread, with the share of its blocks that
  // are done. Returning false stops the launch.
  std::function<bool(double)> goes_on;
  bool may_pass_step_limit = false;  // While a thread's loops close in on their bounds.
  bool screens = true;               // Whether blocks are checked as they run, on a device that can.
  bool may_be_left_out = false;      // Of the trace, so that the screening may not count on its records.
  Address watched = 0;  // In global memory. The screening has the block that last writes it recorded.
  screening::UsedBytes* used_bytes = nullptr;  // As in ScreenPlan.
  bool keeps_sorts = true;  // One block of each, for the data flow. That may take a second run.
};

struct LaunchResult {
  std::vector<RecordedBlock> blocks;
  std::vector<Fault> faults;
  std::vector<Printed> printed;
  std::vector<std::string> notices;
  bool stopped = false;
  std::optional<Screening> screening;
};

class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual DeviceInfo info() const = 0;

  // The kth array allocated since the last free_all() is region `first_device_region + k`.
  virtual void allocate(Space space, const Contents& contents) = 0;
  virtual void free_all() = 0;
  // Gives an array `size` bytes that nothing wrote, in place of what it has. With none, every access is a
  // fault.
  virtual void renew(std::uint32_t array, std::uint64_t size) = 0;

  // Up to `size` bytes, as far as the array reaches.
  [[nodiscard]] virtual Contents read(std::uint32_t array, std::uint64_t offset,
                                      std::uint64_t size) const = 0;
  [[nodiscard]] Contents read(std::uint32_t array) const {
    return read(array, 0, std::numeric_limits<std::uint64_t>::max());
  }
  // The contents must fit.
  virtual void write(std::uint32_t array, std::uint64_t offset, Contents contents) = 0;

  // The value of a cudaDeviceAttr. None if the device has no such attribute.
  [[nodiscard]] virtual std::optional<int> attribute(int which) const = 0;
  [[nodiscard]] virtual std::uint64_t memory_bytes() const = 0;

  // Runs every block to its end, unless a guard stops the launch. `options.step_limit` must not be 0.
  virtual LaunchResult launch(const lower::Program& program, const LaunchConfig& config,
                              const RunOptions& options) = 0;
};

}  // namespace warpwalk::devices
