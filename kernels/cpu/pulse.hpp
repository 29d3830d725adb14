// Asks the caller a few times a second whether a launch is to go on.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

namespace warpwalk::cpu {

class Pulse {
 public:
  explicit Pulse(const std::function<bool(double)>& goes_on) : goes_on_(goes_on) {}

  // Cheap enough for every loop round.
  bool goes_on(std::uint64_t blocks_done, std::uint64_t blocks) {
    if (++beats_ % beats_per_reading != 0 || !goes_on_ || Clock::now() < next_call_) return true;
    next_call_ = Clock::now() + interval;
    return goes_on_(static_cast<double>(blocks_done) / static_cast<double>(blocks));
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::uint32_t beats_per_reading = 64;
  static constexpr std::chrono::milliseconds interval{100};

  const std::function<bool(double)>& goes_on_;
  std::uint32_t beats_ = 0;
  Clock::time_point next_call_ = Clock::now() + interval;
};

}  // namespace warpwalk::cpu
