// A moment in a stream, by the GPU's own clock.
#pragma once

#include "kernels/devices/gpu/driver.hpp"

namespace warpwalk::gpu {

class Event {
 public:
  explicit Event(const Driver& driver) : driver_(driver) {
    driver.check(driver.cuEventCreate(&event_, CU_EVENT_DEFAULT), "making an event");
  }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { driver_.cuEventDestroy(event_); }

  void record(CUstream stream = nullptr) const {
    driver_.check(driver_.cuEventRecord(event_, stream), "recording an event");
  }

  // Returns at once if it was never recorded.
  void wait() const { driver_.check(driver_.cuEventSynchronize(event_), "running the kernel"); }

  [[nodiscard]] double milliseconds_since(const Event& start) const {
    float elapsed = 0;
    driver_.check(driver_.cuEventElapsedTime(&elapsed, start.event_, event_), "reading an event");
    return elapsed;
  }

 private:
  const Driver& driver_;
  CUevent event_ = nullptr;
};

}  // namespace warpwalk::gpu
