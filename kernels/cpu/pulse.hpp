// Asks the caller a few times a second whether a launch is to go on.
#pragma once

#include <chrono>
#include <functional>

namespace warpwalk::cpu {

using Clock = std::chrono::steady_clock;

class Pulse {
 public:
  explicit Pulse(const std::function<bool(double)>& ask) : ask_(ask) {}

  // Only for the caller's thread. One refusal holds for good.
  bool goes_on(double share_done) {
    if (ask_ && !refused_ && Clock::now() >= next_call_) {
      refused_ = !ask_(share_done);
      next_call_ = Clock::now() + interval;
    }
    return !refused_;
  }

  [[nodiscard]] bool refused() const { return refused_; }

 private:
  static constexpr std::chrono::milliseconds interval{100};

  const std::function<bool(double)>& ask_;
  Clock::time_point next_call_ = Clock::now() + interval;
  bool refused_ = false;
};

}  // namespace warpwalk::cpu
