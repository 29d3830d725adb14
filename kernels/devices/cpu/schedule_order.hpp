// The order in which a schedule takes blocks, warps and lanes. A seed gives the same order on every machine.
#pragma once

#include <cstdint>
#include <random>
#include <span>

#include "kernels/devices/device.hpp"

namespace warpwalk::cpu {

class ScheduleOrder {
 public:
  ScheduleOrder(devices::Schedule schedule, std::uint64_t block_count);

  // Fills `positions` with 0 to its size, each once. A seeded schedule gives a new order at each call.
  void arrange(std::span<std::uint8_t> positions);

  // The block that starts `k`th.
  [[nodiscard]] std::uint64_t block(std::uint64_t k) const;

  // A seeded schedule also holds lanes back, so that lanes, warps and blocks overtake each other.
  [[nodiscard]] bool pauses() const { return kind_ == devices::Schedule::Kind::seeded; }

  [[nodiscard]] bool is_serial() const { return devices::Schedule{kind_}.is_serial(); }

  // For one access: mostly none, else all lanes or some.
  LaneMask lanes_to_pause();

 private:
  [[nodiscard]] bool is_reversed() const {
    return kind_ == devices::Schedule::Kind::reverse || kind_ == devices::Schedule::Kind::serial_reverse;
  }

  devices::Schedule::Kind kind_;
  std::mt19937_64 random_;
  std::uint64_t block_count_;
  std::uint64_t first_block_ = 0;
  std::uint64_t block_step_ = 1;
  std::uint64_t accesses_per_pause_ = 1;
};

}  // namespace warpwalk::cpu
