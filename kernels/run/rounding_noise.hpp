// Tells a difference between two results that rounding explains from one that it does not. A kernel is run
// again on the CPU device with its rounding perturbed, to see how far that moves each value.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "kernels/devices/device.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk::run {

// One finite value that is not as expected.
struct Mismatch {
  std::uint64_t slot = 0;
  double gap = 0;
  double noise = 0;  // The furthest that rounding has moved it.
};

using Mismatches = std::map<std::uint32_t, std::vector<Mismatch>>;  // By array.

void add_mismatches(const Array& array, const Expectation& expected, const Contents& got, Mismatches& found);

// A run that made one side of a comparison.
struct ComparedRun {
  const Plan& plan;
  const Trace& trace;
  // For each compared array that it has, its own number for it. None if the numbers are its own.
  std::optional<std::map<std::uint32_t, std::uint32_t>> arrays;
};

// Those of `found` that rounding explains.
Mismatches explained_by_rounding(Mismatches found, std::span<const ComparedRun> runs, devices::Device& cpu,
                                 devices::RunOptions options);

// Anything will then do in those slots.
void stop_expecting(const Array& array, std::span<const Mismatch> slots, Expectation& expected);

}  // namespace warpwalk::run
