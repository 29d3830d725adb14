// A fixture for tests that hold on the CPU device and on a GPU. The GPU half skips where there is none.
#pragma once

#include <gtest/gtest.h>

#include "kernels/run/devices.hpp"
#include "tests/support/run_source.hpp"

namespace warpwalk {

// Opened once for a test program, since a GPU takes half a second to start.
inline OpenedDevice& best_device() {
  static OpenedDevice opened = open_device(DeviceChoice::automatic);
  return opened;
}

class OnBothDevices : public testing::TestWithParam<DeviceKind> {
 protected:
  void SetUp() override {
    if (on_gpu() && !best_device().why_no_gpu.empty())
      GTEST_SKIP() << "needs a GPU: " << best_device().why_no_gpu;
  }

  static bool on_gpu() { return GetParam() == DeviceKind::gpu; }

  static Trace run(const Plan& plan, const RunOptions& options = {}) {
    return on_gpu() ? record(plan, *best_device().device, options) : trace_plan(plan, options);
  }

  static Trace run(const std::string& source, const TestLaunch& launch, const RunOptions& options = {}) {
    return run(plan_source(source, launch), options);
  }
};

}  // namespace warpwalk

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WARPWALK_TEST_ON_BOTH_DEVICES(suite)                        \
  INSTANTIATE_TEST_SUITE_P(                                         \
      On, suite, testing::Values(DeviceKind::cpu, DeviceKind::gpu), \
      [](const auto& device) { return device.param == DeviceKind::cpu ? "cpu" : "gpu"; })
