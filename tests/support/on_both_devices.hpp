// A fixture for tests that hold on the CPU device and on a GPU. The GPU half skips where there is none.
#pragma once

#include <gtest/gtest.h>

#include "kernels/devices/gpu/gpu_device.hpp"
#include "tests/support/run_source.hpp"

namespace warpwalk::tests {

struct TestGpu {
  std::unique_ptr<devices::Device> device;
  Message why_no_gpu;
};

// Opened once for a test program, since a GPU takes half a second to start.
inline TestGpu& test_gpu() {
  static TestGpu gpu = []() -> TestGpu {
    try {
      return {gpu::open_gpu_device()};
    } catch (const InputError& error) {
      return {nullptr, error.what()};
    }
  }();
  return gpu;
}

class OnBothDevices : public testing::TestWithParam<DeviceKind> {
 protected:
  void SetUp() override {
    if (on_gpu() && !test_gpu().why_no_gpu.empty())
      GTEST_SKIP() << "needs a GPU: " << test_gpu().why_no_gpu.text();
  }

  static bool on_gpu() { return GetParam() == DeviceKind::gpu; }

  static Trace run(const run::Plan& plan, const devices::RunOptions& options = {}) {
    return on_gpu() ? record(plan, *test_gpu().device, options) : trace_plan(plan, options);
  }

  static Trace run(const std::string& source, const TestLaunch& launch,
                   const devices::RunOptions& options = {}) {
    return run(plan_source(source, launch), options);
  }
};

}  // namespace warpwalk::tests

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WARPWALK_TEST_ON_BOTH_DEVICES(suite)                        \
  INSTANTIATE_TEST_SUITE_P(                                         \
      On, suite, testing::Values(DeviceKind::cpu, DeviceKind::gpu), \
      [](const auto& device) { return device.param == DeviceKind::cpu ? "cpu" : "gpu"; })
