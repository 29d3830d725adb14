// Traces a kernel that a test gives as text.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "kernels/run/plan.hpp"
#include "kernels/run/record.hpp"
#include "tests/support/values.hpp"

namespace warpwalk::tests {

// The value of one parameter, or of one member of a struct: a number, or a buffer named after the parameter.
struct TestArgument {
  TestArgument(int number) : values{static_cast<double>(number)} {}    // NOLINT(google-explicit-constructor)
  TestArgument(double number) : values{number} {}                      // NOLINT(google-explicit-constructor)
  TestArgument(std::vector<double> list) : values(std::move(list)) {}  // NOLINT(google-explicit-constructor)

  std::vector<double> values;
  bool written = true;
};

TestArgument filled(std::size_t count, double value);
TestArgument zeros(std::size_t count);
TestArgument counting(std::size_t count);  // 0, 1, 2...
TestArgument unwritten(std::size_t count);

struct TestLaunch {
  Dim3 grid;
  Dim3 block;
  std::vector<TestArgument> arguments;
  std::uint32_t shared_bytes = 0;
};

// A plan with one launch of the source's first kernel. The source is called kernel.cu.
run::Plan plan_source(const std::string& source, const TestLaunch& launch);

// On the CPU device.
Trace trace_plan(const run::Plan& plan, const devices::RunOptions& options = {});
Trace trace_source(const std::string& source, Dim3 grid, Dim3 block,
                   const std::vector<TestArgument>& arguments, std::uint32_t shared_bytes = 0,
                   const devices::RunOptions& options = {});

}  // namespace warpwalk::tests
