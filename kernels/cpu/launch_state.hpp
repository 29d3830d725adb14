// What the blocks of one launch share on the CPU device.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "kernels/cpu/op.hpp"
#include "kernels/cpu/order.hpp"
#include "kernels/cpu/pulse.hpp"
#include "kernels/device/device.hpp"
#include "kernels/lower/rules.hpp"

namespace warpwalk::cpu {

struct DeviceArray {
  Space space = Space::global;
  Contents contents;
};

struct LaunchState {
  const lower::Program& program;
  const LaunchConfig& config;
  const RunOptions& options;
  std::vector<DeviceArray>& arrays;
  Decoded decoded;
  std::vector<lower::Region> regions;
  Order order{options.schedule, config.grid.count()};
  std::array<std::uint8_t, warp_size> lane_order{};  // In which lanes take turns at memory.

  std::map<std::pair<std::uint32_t, FaultKind>, Fault> faults;
  std::vector<Printed> printed;
  std::uint64_t printed_bytes = 0;
  std::uint64_t recorded_bytes = 0;
  Bits next_order = 0;
  Bits clock = 0;
  std::uint64_t blocks_done = 0;
  Pulse pulse{options.goes_on};
  bool stopped = false;

  void heed_caller() { stopped = stopped || !pulse.goes_on(blocks_done, config.grid.count()); }
};

// What a stretch of running showed, for the scheduler to tell work from waiting.
struct Activity {
  bool progressed = false;  // A thread ended, or changed memory and then stopped to wait.
  bool polled = false;      // A loop read the same thing twice running and changed nothing.
  bool paused = false;      // The schedule held back lanes that could have gone on.

  Activity& operator|=(const Activity& other) {
    progressed = progressed || other.progressed;
    polled = polled || other.polled;
    paused = paused || other.paused;
    return *this;
  }
};

}  // namespace warpwalk::cpu
